// What a server's result says about the call. Many report a failure or an empty find as any other text.
import { isObject, type ToolOutput } from '../../../protocol/tools.ts';
import { parseLiteral } from './literal.ts';

const EMPTY_CHARS = 200;
const ERROR_CHARS = 300;
const SAYS_EMPTY = /^\W*(?:\[\s*\]\W*$|(?:no|0) (?:\w+ )?(?:results?|match(?:es)?|hits)\b)/i;
const SAYS_ERROR = /^\W*(?:\w+ )?error\b/i;

export function isEmpty(text: string): boolean {
  if (text.length > EMPTY_CHARS) return false;
  const value = parseLiteral(text);
  const lists = isObject(value) ? Object.values(value).filter((member) => Array.isArray(member)) : [];
  return lists.length ? lists.every((list) => !list.length) : !text.trim() || SAYS_EMPTY.test(text);
}

/** The start of the error, if it is one. */
export function errorIn({ text, isError }: ToolOutput): string | undefined {
  const start = text.slice(0, ERROR_CHARS);
  return isError || SAYS_ERROR.test(start) ? start : undefined;
}
