import type { Activity, CallOutcome, ChatEvent, StepStats, TurnOutcome, UserMessage } from './events.ts';
import type { Problem } from './problem.ts';
import type { AppliedEdit, ApprovalRequest, ToolCall, ToolOutput } from './tools.ts';

export interface ReplyPart {
  kind: 'reply';
  text: string;
  thinking: string;
  streaming: boolean;
}

export interface CallPart {
  kind: 'call';
  call: ToolCall;
  state: 'waiting' | 'asking' | 'running' | CallOutcome;
  approval?: ApprovalRequest;
  progress?: string;
  output?: ToolOutput;
  ms?: number;
}

export type Part = ReplyPart | CallPart | { kind: 'notice'; problem: Problem };

export interface Turn {
  id: string;
  at: string;
  model: string;
  message: UserMessage;
  parts: Part[];
  /** Absent while the turn runs. */
  outcome?: TurnOutcome;
  activity?: Activity;
  problem?: Problem;
  /** The structured answer of a turn that asked for one. */
  data?: unknown;
  ms?: number;
  /** Those of the last step. */
  stats?: StepStats;
  editsUndone?: boolean;
}

/** A chat as people read it. */
export interface Transcript {
  title: string;
  turns: Turn[];
}

const TITLE_LENGTH = 60;

/** What a chat is called until it is renamed. */
export function titleFrom(firstMessage: string): string {
  return firstMessage.trim().replace(/\s+/g, ' ').slice(0, TITLE_LENGTH);
}

export function foldTranscript(events: Iterable<ChatEvent>): Transcript {
  const transcript: Transcript = { title: '', turns: [] };
  for (const event of events) applyEvent(transcript, event);
  return transcript;
}

/** Changes `transcript` in place, but replaces each turn and part that changes, so a view can compare by identity. */
export function applyEvent(transcript: Transcript, event: ChatEvent): void {
  const { turns } = transcript;
  if (event.type === 'turn-started') {
    transcript.title ||= titleFrom(event.message.text);
    turns.push({ id: event.turn, at: event.at, model: event.model, message: event.message, parts: [] });
  } else if (event.type === 'renamed') {
    transcript.title = event.title;
  } else {
    const index = 'turn' in event ? turns.findLastIndex((turn) => turn.id === event.turn) : turns.length - 1;
    const turn = turns[index];
    if (!turn) return;
    if (event.type === 'rewound') turns.length = index;
    else turns[index] = advance(turn, event);
  }
}

/** The text of a turn's last reply. */
export function answerOf(turn: Turn): string {
  return turn.parts.findLast((part) => part.kind === 'reply')?.text ?? '';
}

function advance(turn: Turn, event: ChatEvent): Turn {
  const last = turn.parts.at(-1);
  const live = last?.kind === 'reply' && last.streaming ? last : undefined;
  const settled = live ? turn.parts.slice(0, -1) : turn.parts;
  const draft: ReplyPart = live ?? { kind: 'reply', text: '', thinking: '', streaming: true };
  switch (event.type) {
    case 'text-delta':
      return { ...turn, parts: [...settled, { ...draft, text: draft.text + event.text }] };
    case 'thinking-delta':
      return { ...turn, parts: [...settled, { ...draft, thinking: draft.thinking + event.text }] };
    case 'reply-discarded':
      return { ...turn, parts: settled };
    case 'reply': {
      const { text, thinking } = event;
      const reply: Part[] = text || thinking ? [{ kind: 'reply', text, thinking, streaming: false }] : [];
      const calls = event.calls.map((call): Part => ({ kind: 'call', call, state: 'waiting' }));
      return { ...turn, parts: [...settled, ...reply, ...calls], stats: event.stats ?? turn.stats };
    }
    case 'approval-asked':
      return changeCall(turn, event.request.call.id, { state: 'asking', approval: event.request });
    case 'call-started':
      return changeCall(turn, event.call, { state: 'running', approval: undefined });
    case 'call-progress':
      return changeCall(turn, event.call, { progress: event.message });
    case 'call-ended': {
      const { outcome: state, output, ms } = event;
      return changeCall(turn, event.call, { state, output, ms, approval: undefined, progress: undefined });
    }
    case 'notice':
      return { ...turn, parts: [...settled, { kind: 'notice', problem: event.problem }, ...(live ? [live] : [])] };
    case 'activity':
      return { ...turn, activity: event.activity };
    case 'edits-undone':
      return { ...turn, editsUndone: true };
    case 'turn-ended': {
      const { outcome, ms, problem, data } = event;
      return { ...turn, parts: settled, activity: undefined, outcome, ms, problem, data };
    }
    default:
      return turn;
  }
}

function changeCall(turn: Turn, id: string, change: Partial<CallPart>): Turn {
  const parts = turn.parts.map((part) => (part.kind === 'call' && part.call.id === id ? { ...part, ...change } : part));
  return { ...turn, parts };
}

/** The edits that the turn made, in order. */
export function editsOf({ parts }: Turn): AppliedEdit[] {
  return parts.flatMap((part) => (part.kind === 'call' && part.output?.edit) || []);
}
