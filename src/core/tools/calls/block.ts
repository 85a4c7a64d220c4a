import { CALL_CLOSERS, CALL_OPENERS, RESULT_OPENERS } from './markers.ts';
import type { WrittenCall } from './recover.ts';
import { readCalls, type Reading } from './shapes.ts';

/** Calls that follow one another with nothing but markup between them. */
export interface Block {
  calls: WrittenCall[];
  /** Each call or list as it was written, without its markup. */
  sources: string[];
  end: number;
  /** In a family's own markup, and not set off as code. */
  native: boolean;
  fenced: boolean;
  /** Nothing follows it. */
  last: boolean;
  /** It ends in a call that cannot be read. */
  broken: boolean;
}

const CALL_FENCES = ['tool_call', 'tool_calls', 'tool_code', 'tool', 'function_call'];
const DATA_FENCES = ['', 'json', 'jsonc', 'xml'];

/** Reads as far as calls go. Where there is none, `sources` is empty and `end` is where the attempt stopped. */
export function readBlock(reading: Reading): Block {
  const { cursor } = reading;
  const block: Block = {
    calls: [],
    sources: [],
    end: cursor.at,
    native: false,
    fenced: false,
    last: false,
    broken: false,
  };
  let inFence = false;
  for (;;) {
    const any = block.sources.length > 0;
    if (any && (cursor.take(...CALL_CLOSERS, ',', ';', '}', ']') || (inFence && cursor.sees('```')))) {
      if (inFence && cursor.take('```')) inFence = false;
      block.end = cursor.at;
    } else if (any && !reading.begun && (cursor.peek() === '' || cursor.take(...RESULT_OPENERS))) {
      cursor.takeRun(/[^]*/y);
      return { ...block, end: cursor.at, last: true };
    } else if (!inFence && cursor.take('```')) {
      const language = cursor.takeRun(/\w{0,20}/y).toLowerCase();
      inFence = true;
      if (CALL_FENCES.includes(language)) reading.tagged = true;
      else if (DATA_FENCES.includes(language)) block.fenced ||= !reading.tagged;
      else break;
    } else if (!takeOpener(reading)) {
      const start = cursor.at;
      const calls = readCalls(reading);
      block.native = reading.tagged && !block.fenced;
      block.broken = !calls && reading.begun;
      if (calls || block.broken) block.sources.push(cursor.text.slice(start, cursor.at));
      if (!calls) break;
      for (const call of calls) block.calls.push(call);
      block.end = cursor.at;
      reading.begun = false;
    }
    cursor.skipSpace();
  }
  return block.broken || !block.sources.length ? { ...block, end: cursor.at } : block;
}

function takeOpener(reading: Reading): boolean {
  const { cursor } = reading;
  const opener = cursor.take(...CALL_OPENERS);
  if (!opener) return false;
  // Phi's marker is an ordinary word unless its list follows at once.
  if (opener === 'functools' && cursor.peek() !== '[') return true;
  reading.tagged = true;
  cursor.takeRun(/ */y);
  // Words on the same line are more likely a sentence about the tag.
  reading.begun = /^[{[<\r\n]?$/.test(cursor.peek());
  return true;
}
