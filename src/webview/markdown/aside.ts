// The finished middle of a long block is cut out of the source and set aside, so that the lexer does not read it again.
// The block's first part stays, since it holds the markers that open the block, and so do its last two.
import { Lexer, type MarkedToken, type Token, type Tokens } from 'marked';

const MIN_CUT_PARTS = 4;
/** A growing paragraph is cut into runs once it is longer than any that people write. */
const RUN_CHARS = 2000;
/** Emphasis or a link that began this recently may yet be closed. */
const OPEN_CHARS = 200;
/** Where a run may end, best first. A letter has to follow, so that the rest still reads as a paragraph. */
const RUN_ENDS = [/^.*(?:[.!?]\s+|。)(?=\p{L})/su, /^.*\s(?=\p{L})/su, /^.+(?=\p{L})/su];

/** A list's item, a table's row, a line of code, a paragraph's run, or a block in a quote or an item. */
type Part = MarkedToken | Tokens.TableCell[] | string;
type Prose = Tokens.Paragraph | Tokens.Text;

export interface Aside {
  type?: MarkedToken['type'];
  parts: Part[];
  /** The same for each block that is left inside this one. */
  inside: Aside[];
}

interface Cut {
  /** The indexes that lead to the block. */
  path: number[];
  type: MarkedToken['type'];
  parts: Part[];
  /** What is left without them. */
  source: string;
}

export const linesIn = (tokens: { raw: string }[]): number => tokens.reduce((sum, { raw }) => sum + breaksIn(raw), 0);
const breaksIn = (text: string): number => text.split('\n').length - 1;
const run = (tokens: Token[]): Tokens.Text => ({ type: 'text', raw: '', text: '', tokens });

/** The inline tokens of each run that a paragraph was cut into while it grew. Most have one. */
export function runsOf({ tokens = [] }: Prose): Token[][] {
  return tokens[0]?.raw === '' ? (tokens as Tokens.Text[]).map((each) => each.tokens ?? []) : [tokens];
}

/** The outermost cut in the last of `blocks`, which start at `line` of `source`. */
export function findCut(blocks: MarkedToken[], source: string, line = 0): Cut | undefined {
  const index = blocks.findLastIndex(({ type }) => type !== 'space');
  const block = blocks[index];
  if (!block) return undefined;
  const start = line + linesIn(blocks.slice(0, index));
  const cut = cutIn(block, source, start) ?? findCut(blocksIn(block), source, start);
  return cut && { ...cut, path: [index, ...cut.path] };
}

export function setAside(asides: Aside[], { path, type, parts }: Cut): void {
  let aside: Aside = { parts: [], inside: asides };
  for (const index of path) aside = aside.inside[index] ??= { parts: [], inside: [] };
  const inside = aside.inside.splice(1, parts.length);
  aside.type = type;
  aside.parts = aside.parts.concat(parts.map((part, index) => putBack(part as MarkedToken, inside[index])));
}

/** The whole block, from what the lexer read and what was set aside. */
export function putBack(block: MarkedToken, aside: Aside | undefined): MarkedToken {
  if (!aside) return block;
  // A paragraph can still turn into a heading, and an item's text into a paragraph.
  if (aside.type === 'paragraph' || aside.type === 'text') {
    const tokens = ('tokens' in block && block.tokens) || [];
    return { ...block, tokens: [...aside.parts, run(tokens)] } as MarkedToken;
  }
  const whole = <Kind extends Part>(left: Kind[]): Kind[] =>
    left.slice(0, 1).concat(aside.type === block.type ? (aside.parts as Kind[]) : [], left.slice(1));
  const blocks = blocksIn(block).map((inner, index) => putBack(inner, aside.inside[index]));
  switch (block.type) {
    case 'code':
      return { ...block, text: whole(block.text.split('\n')).join('\n') };
    case 'table':
      return { ...block, rows: whole(block.rows) };
    case 'list':
      return { ...block, items: whole(blocks as Tokens.ListItem[]) };
    case 'list_item':
    case 'blockquote':
      return { ...block, tokens: whole(blocks) };
    default:
      return block;
  }
}

function blocksIn(block: MarkedToken): MarkedToken[] {
  if (block.type === 'list') return block.items;
  return block.type === 'list_item' || block.type === 'blockquote' ? (block.tokens as MarkedToken[]) : [];
}

function cutIn(block: MarkedToken, source: string, line: number): Cut | undefined {
  const cutLines = (parts: Part[], from: number, count = parts.length): Cut | undefined => {
    if (parts.length < MIN_CUT_PARTS) return undefined;
    return {
      path: [],
      type: block.type,
      parts,
      source: source
        .split('\n')
        .toSpliced(line + from, count)
        .join('\n'),
    };
  };
  if (block.type === 'paragraph' || block.type === 'text') return cutRun(block, source, line);
  if (block.type === 'table') return cutLines(block.rows.slice(1, -2), 3);
  if (block.type === 'code') return cutLines(block.text.split('\n').slice(1, -2), block.codeBlockStyle ? 1 : 2);
  const blocks = blocksIn(block);
  // What is left has to be parted from the first block as that was from the second: by a blank line, or by none.
  const end = blocks.slice(0, -2).findLastIndex((inner) => isSpace(inner) === isSpace(blocks[1]));
  const parts = blocks.slice(1, Math.max(0, end));
  return cutLines(parts, breaksIn(blocks[0]?.raw.replace(/\n$/, '') ?? '') + 1, linesIn(parts));
}

const isSpace = (block?: MarkedToken): boolean => block?.type === 'space';

/** A run ends in plain text, so that no emphasis, link or code is parted. */
function cutRun({ type, text, tokens = [] }: Prose, source: string, line: number): Cut | undefined {
  if (text.length <= RUN_CHARS) return undefined;
  const plain = tokens.map(({ type, raw }) => (type === 'text' ? raw : '*'.repeat(raw.length))).join('');
  const settled = plain.slice(0, text.length - OPEN_CHARS);
  const end = RUN_ENDS.map((pattern) => pattern.exec(settled)?.[0].length ?? 0).find((at) => at > settled.length / 2);
  if (!end) return undefined;
  // Counted from the end of its line, whose start may hold a quote's or a list's markers.
  const inSource = (offset: number): number => {
    const upToLineEnd = source.split('\n', line + breaksIn(text.slice(0, offset)) + 1).join('\n');
    return upToLineEnd.lastIndexOf(text.slice(offset).split('\n', 1).join(''));
  };
  const [from, to] = [inSource(0), inSource(end)];
  if (from < 0 || to <= from) return undefined;
  const parts = [run(Lexer.lexInline(text.slice(0, end)))];
  return { path: [], type, parts, source: source.slice(0, from) + source.slice(to) };
}
