import { describeActivity, describeStats, type CallOutcome, type ChatEvent } from '../protocol/events.ts';
import type { ToolCall } from '../protocol/tools.ts';
import { answerOf, type Turn } from '../protocol/transcript.ts';
import { oneLine } from './printable.ts';
import type { Screen } from './screen.ts';

/** `final` holds the answer until the turn has ended, because text in a pipe cannot be taken back. */
type AnswerMode = 'stream' | 'final' | 'json';

const OUTCOMES: Record<CallOutcome, string> = {
  ok: 'done',
  error: 'failed',
  denied: 'denied',
  invalid: 'was not valid',
  cancelled: 'cancelled',
  unknown: 'has an unknown outcome',
};

/** Shows a turn as it happens. */
export class TurnView {
  private readonly calls = new Map<string, ToolCall>();
  private streamed = '';

  constructor(
    private readonly screen: Screen,
    private readonly mode: AnswerMode,
  ) {}

  show(event: ChatEvent): void {
    const { screen } = this;
    if (this.mode === 'json') return screen.json(event);
    if (this.mode === 'stream') this.stream(event);
    switch (event.type) {
      case 'activity':
        if (event.activity.kind !== 'writing' || this.mode === 'final') screen.status(describeActivity(event.activity));
        return;
      case 'reply':
        for (const call of event.calls) this.calls.set(call.id, call);
        return;
      case 'call-started':
        return this.showCall(event.call);
      case 'call-progress':
        return screen.status(event.message);
      case 'call-ended': {
        const ok = event.outcome === 'ok';
        const name = this.calls.get(event.call)?.name ?? 'The call';
        const detail = ok ? ` in ${duration(event.ms)}` : `: ${oneLine(event.output.text, 200)}`;
        return screen.progress(`${ok ? '✓' : '✗'} ${name} ${OUTCOMES[event.outcome]}${detail}`, ok ? 'dim' : 'yellow');
      }
      case 'notice':
        return screen.warn(event.problem);
    }
  }

  finish(turn: Turn): void {
    const { screen } = this;
    screen.clearStatus();
    screen.endAnswer();
    if (this.mode === 'final' && turn.outcome === 'answered') screen.print(answerOf(turn));
    if (turn.problem) screen.problem(turn.problem);
    if (this.mode === 'json') return;
    if (turn.outcome === 'stopped') screen.progress('Stopped.');
    else if (turn.stats) screen.progress(`${turn.model} · ${duration(turn.ms ?? 0)} · ${describeStats(turn.stats)}`);
  }

  private stream(event: ChatEvent): void {
    if (event.type === 'text-delta') {
      const text = this.streamed ? event.text : event.text.trimStart();
      this.screen.write(text);
      this.streamed += text;
    } else if (event.type === 'reply' || event.type === 'reply-discarded') {
      const text = event.type === 'reply' ? event.text.trim() : '';
      const shown = this.streamed.trimEnd();
      const stands = text.startsWith(shown);
      if (!stands) {
        this.screen.endAnswer();
        this.screen.note('(The text above was discarded.)', 'dim');
      }
      this.screen.print(stands ? text.slice(this.streamed.length) : text);
      this.streamed = '';
    }
  }

  private showCall(id: string): void {
    const call = this.calls.get(id);
    if (!call) return;
    const repairs = call.repairs?.length ? ` (repaired: ${call.repairs.join('; ')})` : '';
    this.screen.progress(`→ ${call.name} ${oneLine(JSON.stringify(call.arguments), 160)}${repairs}`, 'cyan');
  }
}

function duration(ms: number): string {
  return ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`;
}
