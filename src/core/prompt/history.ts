import type { StoredEvent, UserMessage } from '../../protocol/events.ts';
import type { ToolCall, ToolDefinition, ToolOutput } from '../../protocol/tools.ts';

interface EntryBase {
  turn: string;
  /** Tools that were first offered right after this entry. */
  tools: ToolDefinition[];
}

export interface UserEntry extends EntryBase {
  kind: 'user';
  message: UserMessage;
  /** The id of each attachment, by which the model can page it. */
  ids: string[];
}

export interface StepEntry extends EntryBase {
  kind: 'step';
  /** The message that its turn answers. */
  question: string;
  text: string;
  thinking: string;
  calls: { call: ToolCall; output?: ToolOutput }[];
}

export type Entry = UserEntry | StepEntry;

/** A chat as the model reads it. */
export interface History {
  /** The tools first offered. They stand at the top of every request; later ones go inside the conversation. */
  head: ToolDefinition[];
  summary: string;
  /** All that the summary does not cover. */
  entries: Entry[];
  /** Every result and attachment, whole, by id. */
  texts: Map<string, string>;
  userTexts: string[];
  /** Those of `userTexts` that the user typed. */
  authoredTexts: string[];
}

export function foldHistory(events: StoredEvent[]): History {
  const history: History = { head: [], summary: '', entries: [], texts: new Map(), userTexts: [], authoredTexts: [] };
  let attachments = 0;
  for (const event of surviving(events)) {
    const last = history.entries.at(-1);
    if (event.type === 'turn-started') {
      const ids = (event.message.attachments ?? []).map(({ text = '' }) => {
        const id = `attachment${++attachments}`;
        history.texts.set(id, text);
        return id;
      });
      history.entries.push({ kind: 'user', turn: event.turn, message: event.message, ids, tools: [] });
      history.userTexts.push(event.message.text);
      if (event.message.authored !== false) history.authoredTexts.push(event.message.text);
    } else if (event.type === 'tools-offered') {
      (history.head.length && last ? last.tools : history.head).push(...event.tools);
    } else if (event.type === 'reply' && last && (event.text || event.calls.length)) {
      const calls = event.calls.map((call) => ({ call }));
      history.entries.push({
        kind: 'step',
        turn: last.turn,
        question: history.userTexts.at(-1) ?? '',
        text: event.text,
        thinking: event.thinking,
        calls,
        tools: [],
      });
    } else if (event.type === 'call-ended' && last?.kind === 'step') {
      const made = last.calls.find(({ call }) => call.id === event.call);
      if (made) made.output = unlessAttached(event.output, history.entries);
      history.texts.set(event.call, event.output.text);
    } else if (event.type === 'turn-ended' && event.problem?.code === 'window-full' && last?.kind === 'user') {
      // The model never saw it, and it would push out all that came before.
      history.entries.pop();
    } else if (event.type === 'summarised') {
      history.summary = event.summary;
      history.entries.splice(0, history.entries.findLastIndex(({ turn }) => turn === event.throughTurn) + 1);
    }
  }
  return history;
}

export function callsIn(entries: Entry[]): StepEntry['calls'] {
  return entries.flatMap((entry) => (entry.kind === 'step' ? entry.calls : []));
}

/** The tools that the most recent turn with any calls used. */
export function lastUsedTools({ entries }: History): string[] {
  const steps = entries.filter((entry) => entry.kind === 'step').filter(({ calls }) => calls.length);
  const turn = steps.at(-1)?.turn;
  return [...new Set(steps.flatMap((step) => (step.turn === turn ? step.calls.map(({ call }) => call.name) : [])))];
}

/** Small models read the very file that is attached, and Ollama would take as long over it again. */
function unlessAttached(output: ToolOutput, entries: Entry[]): ToolOutput {
  const [only, ...more] = entries.findLast((entry) => entry.kind === 'user')?.message.attachments ?? [];
  // Several attachments share their room, so one of them may be cut where a result is not.
  if (!only?.text?.trim() || more.length || only.text.trim() !== output.text.trim()) return output;
  return { ...output, text: `It is the same as ${only.label}, attached above.` };
}

function surviving(events: StoredEvent[]): StoredEvent[] {
  const kept: StoredEvent[] = [];
  for (const event of events) {
    if (event.type !== 'rewound') kept.push(event);
    else {
      const start = kept.findLastIndex((earlier) => earlier.type === 'turn-started' && earlier.turn === event.turn);
      if (start >= 0) kept.length = start;
    }
  }
  return kept;
}
