import type { ChatEvent } from '../../protocol/events.ts';
import type { AppliedEdit } from '../../protocol/tools.ts';
import type { Setup } from '../agent/context.ts';
import type { Marks } from '../config/marks.ts';
import type { Warmer } from './warmer.ts';

export interface SetupRequest {
  model?: string;
  /** `warm` asks the user nothing and starts no server; `answer` needs no tools. */
  purpose: 'turn' | 'answer' | 'warm';
  signal: AbortSignal;
  emit?(event: ChatEvent): void;
}

/** What a chat needs of its host. */
export interface ChatServices {
  modelName(wanted?: string): Promise<string>;
  setUp(request: SetupRequest): Promise<Setup>;
  undo(edits: AppliedEdit[]): Promise<void>;
  redact(text: string): string;
  log(line: string): void;
  approvals: Marks;
  warmer: Warmer;
  /** Aborted when the host ends. */
  closing: AbortSignal;
}
