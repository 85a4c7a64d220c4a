import type { JsonObject } from '../../../protocol/tools.ts';
import { Cursor } from './cursor.ts';

// Reads values as models write them: JSON, Python literals and Gemma's notation. Nothing is evaluated or guessed,
// and `undefined` means that the text is not a value.

export const MAX_VALUE_DEPTH = 64;
const RAW_QUOTES = ['<|"|>', '<escape>'];
const QUOTES = ['"""', "'''", '"', "'"];
const NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:e[+-]?\d+)?$/i;
const WORDS = new Map<string, unknown>(
  Object.entries({ true: true, True: true, false: false, False: false, null: null, None: null }),
);
const ESCAPES = new Map(
  Object.entries({ n: '\n', t: '\t', r: '\r', b: '\b', f: '\f', '/': '/', '\\': '\\', '"': '"', "'": "'" }),
);

export function parseLiteral(text: string): unknown {
  const cursor = new Cursor(text);
  const value = readValue(cursor);
  return cursor.skipSpace().peek() === '' ? value : undefined;
}

export function readValue(cursor: Cursor, depth = 0): unknown {
  if (depth > MAX_VALUE_DEPTH) return undefined;
  const opener = cursor.skipSpace().take('{', '[', '(');
  if (opener === '{') return readMembers(cursor, ':', '}', depth);
  if (opener) {
    const items: unknown[] = [];
    const readItem = (): boolean => items[items.push(readValue(cursor, depth + 1)) - 1] !== undefined;
    return readList(cursor, opener === '[' ? ']' : ')', readItem) ? items : undefined;
  }
  const start = cursor.at;
  const text = readString(cursor);
  return cursor.at > start ? text : readWord(cursor);
}

/** The inside of an object, or keyword arguments, after the opening bracket. */
export function readMembers(cursor: Cursor, assign: string, closer: string, depth = 0): JsonObject | undefined {
  const members = new Map<string, unknown>();
  const closed = readList(cursor, closer, () => {
    const key = readKey(cursor, assign);
    if (key === undefined) return false;
    const value = readValue(cursor, depth + 1);
    members.set(key, value);
    return value !== undefined;
  });
  return closed ? Object.fromEntries(members) : undefined;
}

export function readKey(cursor: Cursor, assign: string): string | undefined {
  const key = readString(cursor) ?? (cursor.takeRun(/[\p{L}\p{N}_$.-]*/uy) || undefined);
  return key !== undefined && cursor.skipSpace().take(assign) ? key : undefined;
}

function readList(cursor: Cursor, closer: string, readItem: () => boolean): boolean {
  while (!cursor.skipSpace().take(closer)) {
    if (!readItem()) return false;
    if (!cursor.skipSpace().take(',')) return cursor.take(closer) !== undefined;
  }
  return true;
}

function readWord(cursor: Cursor): unknown {
  const word = cursor.takeRun(/[\w.+-]*/y);
  if (!NUMBER.test(word)) return WORDS.get(word);
  const number = Number(word);
  // As text, a long id keeps its digits.
  return !Number.isFinite(number) || (/^-?\d+$/.test(word) && !Number.isSafeInteger(number)) ? word : number;
}

function readString(cursor: Cursor): string | undefined {
  const rawQuote = cursor.take(...RAW_QUOTES, 'r"', "r'");
  if (rawQuote) return cursor.takeUntil(rawQuote.replace(/^r/, ''));
  const quote = cursor.take(...QUOTES);
  if (!quote) return undefined;
  const start = cursor.at;
  for (;;) {
    cursor.takeRun(/[^"'\\]*/y);
    const end = cursor.at;
    if (cursor.take(quote)) return unescape(cursor.text.slice(start, end));
    if (cursor.peek() === '') return undefined;
    cursor.at = Math.min(end + (cursor.peek() === '\\' ? 2 : 1), cursor.text.length);
  }
}

function unescape(written: string): string {
  // In C:\Users\new the backslashes were never escapes.
  const isWindowsPath =
    /^[A-Za-z]:\\[^\\]/.test(written) && written.replace(/\\(?:[ntrbf\\"'/]|u[\da-fA-F]{4})/g, '').includes('\\');
  if (isWindowsPath) return written;
  return written.replace(/\\(u[\da-fA-F]{4}|[^])/g, (all, code: string) =>
    code.length > 1 ? String.fromCharCode(parseInt(code.slice(1), 16)) : (ESCAPES.get(code) ?? all),
  );
}
