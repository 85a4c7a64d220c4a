import type { Problem } from './problem.ts';
import type { ApprovalRequest, Image, ToolCall, ToolDefinition, ToolOutput } from './tools.ts';

/** Context that goes with a message: a file, a selection, a resource, piped input or an image. */
export interface Attachment {
  label: string;
  text?: string;
  image?: Image;
}

export interface UserMessage {
  text: string;
  attachments?: Attachment[];
  /** False for text that a server or a program wrote: naming a file or an address in it allows nothing. */
  authored?: boolean;
}

export interface StepStats {
  promptTokens: number;
  /** The part of `promptTokens` that came from Ollama's cache; an estimate before Ollama 0.33.3. */
  reusedTokens: number;
  outputTokens: number;
  tokensPerSecond: number;
  window: number;
  /** The share of the model that is on the GPU, from 0 to 1. */
  gpuShare?: number;
}

export type CallOutcome = 'ok' | 'error' | 'denied' | 'invalid' | 'cancelled' | 'unknown';
export type TurnOutcome = 'answered' | 'stopped' | 'failed' | 'interrupted';

/** What a chat's file holds, one to a line. */
export type StoredEvent =
  | { type: 'turn-started'; turn: string; at: string; model: string; message: UserMessage }
  | { type: 'tools-offered'; tools: ToolDefinition[] }
  | { type: 'reply'; text: string; thinking: string; calls: ToolCall[]; stats?: StepStats }
  | { type: 'call-started'; call: string }
  | { type: 'call-ended'; call: string; outcome: CallOutcome; output: ToolOutput; ms: number }
  | { type: 'notice'; problem: Problem }
  | { type: 'summarised'; summary: string; throughTurn: string }
  | { type: 'turn-ended'; outcome: TurnOutcome; ms: number; problem?: Problem; data?: unknown }
  /** Drops that turn and all after it from both folds, for edit-and-resend and retry. */
  | { type: 'rewound'; turn: string }
  | { type: 'edits-undone'; turn: string }
  | { type: 'renamed'; title: string };

export type Activity =
  | { kind: 'connecting' }
  | { kind: 'loading'; model: string }
  | { kind: 'reading'; tokens: number }
  | { kind: 'thinking' }
  | { kind: 'writing' }
  | { kind: 'summarising' }
  | { kind: 'calling'; tool?: string };

/** Never stored. The next `reply` replaces all deltas since the last one. */
type LiveEvent =
  | { type: 'text-delta'; text: string }
  | { type: 'thinking-delta'; text: string }
  /** The deltas since the last `reply` are void, because the step is being tried again. */
  | { type: 'reply-discarded' }
  | { type: 'activity'; activity: Activity }
  | { type: 'approval-asked'; request: ApprovalRequest }
  | { type: 'call-progress'; call: string; message: string };

export type ChatEvent = StoredEvent | LiveEvent;

export function describeActivity(activity: Activity): string {
  switch (activity.kind) {
    case 'connecting':
      return 'Getting tools ready';
    case 'loading':
      return `Loading ${activity.model}`;
    case 'reading':
      return `Reading ${count(activity.tokens)} tokens`;
    case 'thinking':
      return 'Thinking';
    case 'writing':
      return 'Writing';
    case 'summarising':
      return 'Summarising earlier messages';
    case 'calling':
      return `Calling ${activity.tool ?? 'a tool'}`;
  }
}

export function describeStats(stats: StepStats): string {
  const { promptTokens, reusedTokens, outputTokens, gpuShare = 0 } = stats;
  return [
    `${count(promptTokens - reusedTokens)} tokens read, ${count(reusedTokens)} reused`,
    `${count(stats.tokensPerSecond)} tokens/s`,
    `window ${count((100 * (promptTokens + outputTokens)) / stats.window)}% full`,
    ...(gpuShare > 0 && gpuShare < 1 ? [`${count(100 * (1 - gpuShare))}% spilled off the GPU`] : []),
  ].join(' · ');
}

/** Not `toLocaleString`, whose first call loads locale data, and would do so just before the first request. */
function count(value: number): string {
  return String(Math.round(value)).replace(/\B(?=(\d{3})+$)/g, ',');
}
