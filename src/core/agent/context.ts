import type { ChatEvent } from '../../protocol/events.ts';
import type { Model } from '../ollama/model.ts';
import type { History } from '../prompt/history.ts';
import type { Instructions } from '../prompt/request.ts';
import type { Approvals, Approve } from '../tools/approval.ts';
import type { Catalogue } from '../tools/catalogue.ts';

/** What a request is made from. */
export interface Setup {
  model: Model;
  catalogue: Catalogue;
  instructions: Instructions;
  maxSteps: number;
  /** How long Ollama may stay silent before the model counts as hung. */
  patienceMs: number;
}

export interface TurnContext extends Setup {
  /** The chat so far, with all that has been emitted. */
  history(): History;
  emit(event: ChatEvent): void;
  signal: AbortSignal;
  approvals: Approvals;
  approve?: Approve;
  nextCallId(): string;
  redact(text: string): string;
  singleTurn?: boolean;
  noTools?: boolean;
}

export function notify({ emit }: Pick<TurnContext, 'emit'>, code: string, message: string, remedy: string): void {
  emit({ type: 'notice', problem: { code, message, remedy } });
}
