import { stemmer } from 'stemmer';
import { OTHER_LANGUAGES } from './other-languages.ts';

// Scripts whose words run together or carry their particles.
const UNSPACED = '\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}ー\\p{sc=Hangul}\\p{sc=Thai}';
const UNSPACED_RUN = new RegExp(`[${UNSPACED}]+`, 'gu');
const ASCII_WORD = /[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+(?:\d+[a-z]+)?/g;
const OTHER_WORD = /\p{Lu}+(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{Lo}\p{M}]+/gu;
const NOT_ASCII = /[\u0080-\u1fff\u2070-\uffff]/;
const LONGEST_WORD = 30;
const LONGEST_UNSPACED_ENTRY = 9;
const SHORTEST_ROOT = 3;
const MAX_REMEMBERED_STEMS = 20_000;

const stems = new Map<string, string>();
let english: Map<string, string> | undefined;

/** The stems of a text's words, in order. Identifiers are split, and common foreign words become English. */
export function stemsOf(text: string): string[] {
  const unspaced = NOT_ASCII.test(text) ? text.normalize('NFKC').match(UNSPACED_RUN) : undefined;
  return [...wordsOf(text).map(stem), ...(unspaced ?? []).flatMap(splitUnspaced)];
}

export function wordsOf(text: string): string[] {
  if (!NOT_ASCII.test(text)) return text.match(ASCII_WORD) ?? [];
  return text.normalize('NFKC').replace(UNSPACED_RUN, ' ').match(OTHER_WORD) ?? [];
}

const STOP_WORDS = `a an the and or but if then so than as of to in on at by for from with without into onto over under
about up out is are was were be been being am do does did have has had having can could will would shall should may
might must i me my mine we our you your he him his she her it its they them their this that these those there here what
which who whom whose when where why how not no yes any some such also just very too only please kindly want need like
help let s t d m ll re ve don e g eg etc use via per hi hello hey thanks thank ok okay able sure really well something
anything someone thing stuff take now again once each other more much still yet ever`;
let stopWords: Set<string> | undefined;

export function carriesMeaning(term: string): boolean {
  stopWords ??= new Set(stemsOf(STOP_WORDS));
  return !stopWords.has(term);
}

/** The stems that say something. */
export function termsOf(text: string): string[] {
  return stemsOf(text).filter(carriesMeaning);
}

function stem(word: string): string {
  let result = stems.get(word);
  if (result === undefined) {
    const plain = withoutAccents(word.slice(0, LONGEST_WORD).toLowerCase());
    const translated = translate(plain) ?? plain;
    // The stemmer would make "new" of it.
    result = translated === 'news' ? translated : stemmer(translated);
    if (stems.size >= MAX_REMEMBERED_STEMS) stems.clear();
    stems.set(word, result);
  }
  return result;
}

function withoutAccents(text: string): string {
  return NOT_ASCII.test(text)
    ? text
        .normalize('NFD')
        .replace(/[\u0300-\u036f]/g, '')
        .normalize()
    : text;
}

function dictionary(): Map<string, string> {
  english ??= new Map(
    withoutAccents(OTHER_LANGUAGES)
      .trim()
      .split('\n')
      .flatMap((line) => {
        const [meaning = '', ...words] = line.split(/:? /);
        return words.map((word) => [word, meaning] as const);
      }),
  );
  return english;
}

function translate(word: string): string | undefined {
  let meaning = dictionary().get(word);
  for (let end = word.length; !meaning && end >= SHORTEST_ROOT; end--) {
    meaning = dictionary().get(`${word.slice(0, end)}*`);
  }
  return meaning;
}

/** Known words, longest first, and each pair of characters, which is how such text meets a tool described in it. */
function splitUnspaced(run: string): string[] {
  const terms: string[] = [];
  for (let start = 0, knownUntil = 0; start < run.length; start++) {
    if (start + 2 <= run.length) terms.push(run.slice(start, start + 2));
    for (let end = Math.min(run.length, start + LONGEST_UNSPACED_ENTRY); start >= knownUntil && end > start; end--) {
      const meaning = dictionary().get(run.slice(start, end));
      if (meaning === undefined) continue;
      terms.push(stem(meaning));
      knownUntil = end;
    }
  }
  return terms;
}
