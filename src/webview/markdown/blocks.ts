import { Lexer, Parser, type MarkedToken, type Token, type Tokens } from 'marked';

/** A growing paragraph is cut into runs once it is longer than any that people write. */
const RUN_CHARS = 2000;
/** Emphasis or a link that began this recently may yet be closed. */
const OPEN_CHARS = 200;
/** Where to cut, best first. A letter has to follow, so that the rest still reads as a paragraph. */
const CUTS = [/^.*(?:[.!?]\s+|。)(?=\p{L})/su, /^.*\s(?=\p{L})/su, /^.+(?=\p{L})/su];

type Growing = Tokens.List | Tokens.Table | Tokens.Code | Tokens.Paragraph;

/**
 * Splits growing Markdown into blocks, reading again only its end, so a token costs the same however long the answer is.
 * A finished block, list item, table row or run of a paragraph keeps its identity.
 */
export class BlockReader {
  private text = '';
  private blocks: MarkedToken[] = [];
  private settled: MarkedToken[] = [];
  /** The source that is still open, with no carriage returns. */
  private tail = '';
  /** The finished part of the block that `tail` goes on with. */
  private head: Growing | undefined = undefined;
  private finished: string | undefined = undefined;

  read(text: string): MarkedToken[] {
    if (text === this.text) return this.blocks;
    if (this.finished !== undefined || text.slice(0, this.text.length) !== this.text)
      Object.assign(this, new BlockReader());
    this.tail += text.slice(this.text.length).replaceAll('\r', '');
    this.text = text;
    const open = lex(this.tail);
    if (this.head && this.head.type !== open[0]?.type) {
      this.settled.push(this.head);
      this.head = undefined;
    }
    const joined = open.map((block, index) => (index === 0 ? join(this.head, block) : block));
    this.blocks = [...this.settled, ...joined];
    this.settle(open, joined);
    return this.blocks;
  }

  /** Reads the text as a whole, since its end can change its start, as a link's definition does. */
  finish(text: string): MarkedToken[] {
    if (text === this.finished) return this.blocks;
    this.finished = this.text = text;
    this.blocks = lex(text.replaceAll('\r', '')).map((block, index) => {
      const shown = this.blocks[index];
      return shown && readsTheSame(shown, block) ? shown : block;
    });
    return this.blocks;
  }

  private settle(open: MarkedToken[], joined: MarkedToken[]): void {
    // The block before the last is safe too, once the last has a whole line.
    const kept = open.at(-1)?.raw.trimEnd().includes('\n') ? 1 : 2;
    if (open.length <= kept) return this.settleInside(open, joined[0]);
    if (!this.keepFrom(open.slice(-kept))) return;
    this.settled.push(...joined.slice(0, -kept));
    this.head = undefined;
  }

  /** The last two of anything stay open: a half-written line can still turn out to belong to the one before it. */
  private settleInside([first, ...rest]: MarkedToken[], whole: MarkedToken | undefined): void {
    if (first?.type === 'list' && whole?.type === 'list' && first.items.length > 2) {
      if (this.keepFrom([...first.items.slice(-2), ...rest])) this.head = { ...whole, items: whole.items.slice(0, -2) };
    } else if (first?.type === 'table' && whole?.type === 'table' && first.rows.length > 2) {
      this.dropLines(2, first.rows.length - 2);
      this.head = { ...whole, rows: whole.rows.slice(0, -2) };
    } else if (first?.type === 'code' && whole?.type === 'code' && /^ {0,3}(```|~~~)/.test(first.raw)) {
      const lines = first.text.split('\n');
      if (lines.length <= 2) return;
      this.dropLines(1, lines.length - 2);
      this.head = { ...whole, text: whole.text.slice(0, -lines.slice(-2).join('\n').length) };
    } else if (first?.type === 'paragraph' && whole?.type === 'paragraph' && first.text.length > RUN_CHARS) {
      const text = first.text.slice(0, cutOf(first));
      if (!text || !this.keepFrom([{ raw: first.text.slice(text.length) }, ...rest])) return;
      this.head = { ...whole, tokens: [...runsOf(whole).slice(0, -1), run(Lexer.lexInline(text))] };
    }
  }

  /** Takes finished lines out of `tail`, after the `kept` that open their block. */
  private dropLines(kept: number, count: number): void {
    const lines = this.tail.replace(/^\s*\n/, '').split('\n');
    this.tail = lines.toSpliced(kept, count).join('\n');
  }

  /** Cuts `tail` down to these last tokens, unless the lexer rewrote their source. */
  private keepFrom(tokens: { raw: string }[]): boolean {
    let start = this.tail.length;
    for (const { raw } of tokens.toReversed()) {
      start = this.tail.slice(0, start).lastIndexOf(raw.trimEnd());
      if (start < 0) return false;
    }
    this.tail = this.tail.slice(start);
    return true;
  }
}

/** The runs that a paragraph was cut into while it grew. Most have one. */
export function runsOf({ tokens }: Tokens.Paragraph): MarkedToken[] {
  const [first] = tokens as MarkedToken[];
  return first?.type === 'text' && first.tokens ? (tokens as MarkedToken[]) : [run(tokens)];
}

const run = (tokens: Token[]): Tokens.Text => ({ type: 'text', raw: '', text: '', tokens });

function join(head: Growing | undefined, block: MarkedToken): MarkedToken {
  if (head?.type === 'list' && block.type === 'list') return { ...head, items: [...head.items, ...block.items] };
  if (head?.type === 'table' && block.type === 'table') return { ...head, rows: [...head.rows, ...block.rows] };
  if (head?.type === 'code' && block.type === 'code') return { ...head, text: head.text + block.text };
  if (head?.type === 'paragraph' && block.type === 'paragraph')
    return { ...head, tokens: [...head.tokens, run(block.tokens)] };
  return block;
}

/** An offset in plain text, so that no emphasis, link or code is parted; 0 when there is none. */
function cutOf({ text, tokens }: Tokens.Paragraph): number {
  const plain = tokens.map(({ type, raw }) => (type === 'text' ? raw : '*'.repeat(raw.length))).join('');
  const settled = plain.slice(0, text.length - OPEN_CHARS);
  return CUTS.map((cut) => cut.exec(settled)?.[0].length ?? 0).find((at) => at > settled.length / 2) ?? 0;
}

function readsTheSame(a: MarkedToken, b: MarkedToken): boolean {
  try {
    return a.type !== 'def' && Parser.parse([a]) === Parser.parse([b]);
  } catch {
    // The parser's stack is no deeper than the lexer's.
    return false;
  }
}

function lex(source: string): MarkedToken[] {
  try {
    return (Lexer.lex(source) as MarkedToken[]).filter(({ type }) => type !== 'space');
  } catch {
    // Nesting thousands deep overflows the lexer's stack.
    return [{ type: 'code', raw: source, text: source }];
  }
}
