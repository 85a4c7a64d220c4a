// Whether a call's values come from the chat, which is given in lower case.
import type { JsonObject } from '../../../protocol/tools.ts';
import { flatten } from '../schema/flatten.ts';

const NUMBER_WORD = /\b(one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|\w+ty|hundred|half)\b/i;
const NOT_LATIN = /[^\p{Script=Latin}\P{L}]/u;
const PLACEHOLDER = /^(not (specified|provided|given)|unspecified|unknown|your[ _][\w ]{1,30}|<[\w ]{1,30}>)$/i;
/** A name, and not a code, a path or a text that the model was to write. */
const PROPER_NAME = /^\p{Lu}\p{Ll}\p{L}+(?:,? \p{Lu}\p{L}+){0,3}$/u;
const LEAVES_IT_OPEN = /\b(random|any|some|sample|example|make up|invent|choose|pick|dummy|test|capital)\b/;
/** Names and numbers are only known as English spells them. */
const ENGLISH = /\b(the|what|who|how|is|are|my|of|for|to|and|find|get|show|can|with)\b/;
const ACCENTED = /[^\p{ASCII}\P{L}]/u;
const IMPLIES_NUMBER = /\b(second|third|\w+th|last|minute|hour|day|week|year|dozen|max\w*|full|double|twice)\b/;
/** These follow from other words, and are seldom given. */
const DERIVED = /type|kind|category|state|country|^(lat|lon|lng)|latitude|longitude/i;
const SHARED_START = 4;

/** The required parameters whose values nobody gave: placeholders, and names and numbers from nowhere. */
export function madeUpIn(args: JsonObject, inputSchema: JsonObject, chat: string): string[] {
  const { required, properties } = flatten(inputSchema, inputSchema);
  const open = !ENGLISH.test(chat) || ACCENTED.test(chat) || LEAVES_IT_OPEN.test(chat);
  if (!open && required.length > 2 && !/\d/.test(chat) && isAllMadeUp(args, chat)) return required;
  return required.filter((key) => {
    const value = args[key];
    const { values, keywords } = flatten(properties.get(key), inputSchema);
    if (values || DERIVED.test(key) || keywords.default !== undefined) return false;
    if (typeof value === 'number')
      return !open && ![/\d/, NUMBER_WORD, IMPLIES_NUMBER].some((cue) => cue.test(chat)) && Math.abs(value) > 1;
    if (typeof value !== 'string') return false;
    if (PLACEHOLDER.test(value)) return !chat.includes(value.toLowerCase());
    if (open || !PROPER_NAME.test(value)) return false;
    const words = value.toLowerCase().split(/,? /);
    const initials = words.length > 1 && new RegExp(`\\b${words[0]?.[0]}${words[1]?.[0]}\\w?\\b`).test(chat);
    return !initials && !words.some((word) => word.length > 2 && chat.includes(word.slice(0, SHARED_START)));
  });
}

/** One value may be a translation or a default. Several, and not a word or a number of them in the chat, are a guess. */
export function isAllMadeUp(args: unknown, chat: string): boolean {
  const values = Object.values(args ?? {}).filter((value) => typeof value !== 'boolean');
  const pieces =
    JSON.stringify(values)
      .toLowerCase()
      .match(/\p{L}{3,}|\d+/gu) ?? [];
  const latin = !NOT_LATIN.test(chat);
  const spelt = values.some((value) => typeof value === 'number') && NUMBER_WORD.test(chat);
  return latin && !spelt && values.length > 1 && !pieces.some((piece) => chat.includes(piece));
}
