import { CallScanner } from './scanner.ts';
import { StreamFilter } from './stream-filter.ts';

export interface WrittenCall {
  name: string;
  arguments: unknown;
}

export interface RecoveryContext {
  /** Whether the name resolves to some tool. */
  isTool(name: string): boolean;
  /** The exact names that make a line such as `search(q="x")` a call, without brackets or markup. */
  names?: readonly string[];
  /** Files, attachments and tool results in the chat: a call copied from these never runs. */
  quoted: string[];
}

export interface Recovery {
  /** To show, without markup. */
  text: string;
  calls: WrittenCall[];
  /** A call was begun but cannot be read. `calls` is then empty. */
  broken?: 'malformed' | 'cut-off';
  /** The whole reply is an empty list of calls. */
  noCall?: boolean;
}

/** Finds the calls that a model wrote as text. */
export function recoverCalls(content: string, context: RecoveryContext, cutOff: boolean): Recovery {
  const filter = new StreamFilter(context);
  filter.push(content);
  return filter.finish(cutOff);
}

/** Only calls at the very end count: earlier ones were merely considered. */
export function recoverFromThinking(thinking: string, context: RecoveryContext): WrittenCall[] {
  const scanner = new CallScanner(context);
  scanner.scan(thinking, 'cut-off');
  return scanner.lastCalls;
}
