import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { describeActivity, type ChatEvent } from '../protocol/events.ts';
import { formatProblem } from '../protocol/problem.ts';
import { useUpdates } from './store.ts';

const SPOKEN_CHARS = 2000;

/** Tells a screen reader what happens, in whole sentences rather than token by token. */
export function Announcer(): JSX.Element {
  const [spoken, setSpoken] = useState('');
  useUpdates((update) => {
    // A closed chat's last words must not stay in the page.
    if (update.type === 'snapshot') return setSpoken('');
    let lines: (string | null | undefined)[] = [];
    if (update.type === 'events') lines = update.events.map(say);
    if (update.type === 'state')
      lines = [update.change.note, update.change.problem && formatProblem(update.change.problem)];
    if (lines.some(Boolean)) setSpoken(lines.filter(Boolean).join('\n').slice(0, SPOKEN_CHARS));
  });
  return (
    <div class="spoken" role="status">
      {spoken}
    </div>
  );
}

function say(event: ChatEvent): string | undefined {
  switch (event.type) {
    case 'activity':
      return describeActivity(event.activity);
    case 'approval-asked':
      return `${event.request.call.name} needs your approval. ${event.request.reason}`;
    case 'reply':
      return event.text;
    case 'notice':
      return formatProblem(event.problem);
    case 'turn-ended':
      return event.problem ? formatProblem(event.problem) : event.outcome === 'stopped' ? 'Stopped' : undefined;
    default:
      return undefined;
  }
}
