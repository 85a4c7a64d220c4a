import type { JsonObject } from '../../../protocol/tools.ts';
import { takeTokens } from '../../ollama/tokens.ts';

const MAX_READ = 4000;
const FILLER = new Set(
  (
    'a an the of to for in on at by with from and or is are be that which this its it as whose will should being ' +
    'given specified specific unique optional required name identifier value string parameter use used want you your'
  ).split(' '),
);
const SHOWS_FORM = new RegExp(
  [
    String.raw`\be\.g\b|\bformat|\bsuch as\b|\b(?:for )?example|\bmust\b|\bin the form|yyyy|\biso[ -]?\d|\b\w{0,10}.separated`,
    String.raw`\bone of\b|\b(?:can be|either) ['\x22]|\b(?:valid|possible|allowed|accepted|supported) (?:values|options)|\boptions (?:are|include)`,
    String.raw`\bin (?:(?:milli)?seconds|ms|minutes|hours|bytes)\b|<\w+>|\b[01]-(?:based|indexed)`,
  ].join('|'),
  'i',
);
const SENTENCE_END = /(?<=[.!?])(?<!\b(?:e\.g|i\.e|etc|vs|[A-Z])\.) +(?=[^a-z])|(?<=。)|(?<!:)\n(?![-*] |[a-z])/;

/** The first sentence, and as many of the next as fit. One with no full stop ends it, unless `fragments` are wanted. */
export function describeWhole(description: unknown, tokens: number, { fragments = false } = {}): string {
  const [first = '', ...rest] = sentencesOf(description);
  let text = clip(first, tokens * 1.5);
  for (const sentence of rest) {
    const longer = `${text} ${sentence}`;
    if (takeTokens(longer, tokens) !== longer || !(fragments || /[.!?。]$/.test(sentence))) break;
    text = longer;
  }
  return text;
}

/** What the names in `known` do not already say, and above all the form that a value takes. */
export function describeParameter(description: unknown, known: string, tokens: number, formTokens: number): string {
  const [first = '', ...rest] = sentencesOf(description);
  const lead = first.replace(/^(?:optional[.:,]? )?(?:the |an? )?/i, '').replace(/\.$/, '');
  if (SHOWS_FORM.test(lead)) return clipBeforeForm(lead, formTokens);
  const form = rest.find((sentence) => SHOWS_FORM.test(sentence)) ?? '';
  // Without it a model makes a value up.
  const fallback = rest.find((sentence) => sentence !== form && /^(?:the )?default/i.test(sentence)) ?? '';
  const knownWords = new Set(wordsOf(known));
  const addsNothing = wordsOf(lead).every((word) => knownWords.has(word));
  const parts = [
    addsNothing ? '' : clip(lead, tokens),
    clipBeforeForm(form.replace(/\.$/, ''), formTokens),
    clip(fallback.replace(/\.$/, ''), tokens),
  ];
  return parts.filter(Boolean).join('. ').replace('…. ', '… ');
}

/** The keywords that Ollama drops, in words. */
export function describeConstraints(keywords: JsonObject, description: string): string[] {
  const { format, pattern, minItems, maxItems, maxLength, multipleOf } = keywords;
  const notes = [
    typeof format === 'string' && !/^(?:u?int\d*|float|double)$/.test(format) && format.slice(0, 30),
    typeof pattern === 'string' && !format && pattern.length <= 60 && `matches ${pattern}`,
    bound('min', keywords.minimum),
    bound('above', keywords.exclusiveMinimum),
    bound('max', keywords.maximum),
    bound('below', keywords.exclusiveMaximum),
    bound('multiple of', multipleOf),
    minItems !== 1 && minItems !== 0 && bound('min items', minItems),
    bound('max items', maxItems),
    bound('max length', maxLength),
    !/\bdefault/i.test(description) && describeDefault(keywords.default),
  ];
  return notes.filter((note) => typeof note === 'string');
}

function bound(label: string, value: unknown): string | false {
  // Schema generators state the range of the integer type, which tells a model nothing.
  return typeof value === 'number' && Math.abs(value) < 2 ** 31 - 1 && `${label} ${value}`;
}

function describeDefault(value: unknown): string | false {
  const text = (Array.isArray(value) ? value : [value]).filter((item) => typeof item !== 'object').join(',');
  return value !== false && text !== '' && text.length <= 40 && `default ${text}`;
}

function sentencesOf(description: unknown): string[] {
  if (typeof description !== 'string') return [];
  return description
    .slice(0, MAX_READ)
    .replace(/[^\S\n]+/g, ' ')
    .replace(/ ?\n\s*/g, '\n')
    .trim()
    .split(SENTENCE_END)
    .map((sentence) => sentence.replaceAll('\n', ' ').trim())
    .filter(Boolean);
}

function wordsOf(text: string): string[] {
  const words = text.replace(/([a-z])([A-Z])/g, '$1 $2').toLowerCase();
  return (words.match(/[\p{L}\p{N}]+/gu) ?? [])
    .filter((word) => !FILLER.has(word))
    .map((word) => word.replace(/s$/, ''));
}

function clip(text: string, tokens: number): string {
  const start = takeTokens(text, tokens);
  if (start === text) return text;
  const clause = start.search(/(?:[,;] | \()[^,;(]*$/);
  if (clause > start.length / 2) return start.slice(0, clause);
  return start && `${start.replace(/ \S*$/, '')}…`;
}

/** Where a sentence is too long, its opening words go before its example does. */
function clipBeforeForm(text: string, tokens: number): string {
  if (takeTokens(text, tokens) === text) return text;
  const form = text.search(SHOWS_FORM);
  const opening = clip(text.slice(0, form), tokens / 3);
  return `${opening}${opening === text.slice(0, form) ? '' : ' '}${clip(text.slice(form), tokens)}`.trim();
}
