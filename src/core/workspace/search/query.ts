import { stemmer } from 'stemmer';

const MAX_TERMS = 8;
const FILLER = new Set(
  `a about all an and any are as at be by can code codebase defined did do does done file files find for from get gets
  handled happen happens has have how i implementation implemented in into is it its located logic me my of on or our
  project repo repository search show that the their there this to used we what when where which who why with work works
  workspace you`.split(/\s+/),
);

/** What to look for. The pattern means the same to ripgrep and to JavaScript, and takes linear time in both. */
export interface Query {
  /** In lower case. */
  terms: string[];
  pattern: string;
  /** `exact`: the one term is the text as written. `loose`: its words, because that text is nowhere. */
  reading: 'exact' | 'words' | 'loose';
}

const escape = (text: string): string => text.replace(/[\\.*+?^${}()|[\]]/g, '\\$&');

/** The readings to try in turn: the very text where it looks like code or a quotation, then its words. */
export function readQuery(written: string): Query[] {
  const line = written.replace(/[\s\0]+/g, ' ').trim();
  const text = line.replace(/^(["'`])(.+)\1$/, '$2');
  const terms = termsOf(text);
  const any = `(?:${[...terms]
    .sort((a, b) => b.length - a.length)
    .map(escape)
    .join('|')})`;
  // Neighbouring terms match as one run, so that "retry after", `retryAfter` and `RETRY_AFTER` all count as a phrase.
  const words = { terms, pattern: terms.length > 1 ? `${any}(?:[a-z]{0,5}[ _.-]?${any}){0,3}` : any };
  const exact: Query = { terms: [text.toLowerCase()], reading: 'exact', pattern: escape(text) };
  if (!terms.length) return [exact];
  const prose =
    text === line && /^[\p{L}\p{N}' ,-]+[.?!]?$/u.test(text) && (text.includes(' ') || /^\p{Lu}?\p{Ll}+$/u.test(text));
  return prose ? [{ ...words, reading: 'words' }] : [exact, { ...words, reading: 'loose' }];
}

function termsOf(text: string): string[] {
  const words =
    text
      .replace(/\\[bdsw]|'s\b/g, ' ')
      .replace(/(\p{Ll})(\p{Lu})|(\p{Lu})(\p{Lu}\p{Ll}{2})/gu, '$1$3 $2$4')
      .toLowerCase()
      .match(/[\p{L}\p{M}\p{N}]{2,}/gu) ?? [];
  const telling = words.filter((word) => !FILLER.has(word));
  return [...new Set((telling.length ? telling : words).map(stemOf))].slice(0, MAX_TERMS);
}

/** The start that a word's forms share, since terms are matched as text: "retries" gives "retr". */
function stemOf(word: string): string {
  const stem = stemmer(word).replace(/(?<=.{4})i$/, '');
  let shared = 0;
  while (shared < stem.length && stem[shared] === word[shared]) shared++;
  return word.slice(0, Math.max(shared, word.endsWith('s') ? 3 : 4));
}
