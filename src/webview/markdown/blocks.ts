import { Lexer, Parser, type MarkedToken } from 'marked';
import { findCut, linesIn, putBack, setAside, type Aside } from './aside.ts';

/**
 * Splits growing Markdown into blocks, reading again only its end, so a token costs the same however long the answer is.
 * What is finished keeps its identity.
 */
export class BlockReader {
  private text = '';
  private finished = false;
  private blocks: MarkedToken[] = [];
  private settled: MarkedToken[] = [];
  /** The source that is still open, with no carriage returns. */
  private tail = '';
  /** For each block of `tail`, the finished parts that were cut out of it. */
  private asides: Aside[] = [];

  read(text: string): MarkedToken[] {
    if (text === this.text) return this.blocks;
    if (this.finished || !text.startsWith(this.text)) Object.assign(this, new BlockReader());
    this.tail += text.slice(this.text.length).replaceAll('\r', '');
    this.text = text;
    let open: MarkedToken[] | undefined = lex(this.tail);
    const whole = open.map((block, index) => putBack(block, this.asides[index]));
    this.blocks = [...this.settled, ...whole.filter(isShown)];
    open = this.settle(open, whole);
    while (open) open = this.shorten(open);
    return this.blocks;
  }

  /** Reads the text as a whole, since its end can change its start, as a link's definition does. */
  finish(text: string): MarkedToken[] {
    if (this.finished && text === this.text) return this.blocks;
    this.finished = true;
    this.text = text;
    this.blocks = lex(text.replaceAll('\r', ''))
      .filter(isShown)
      .map((block, index) => {
        const shown = this.blocks[index];
        return shown && shown.type !== 'def' && readAlike([shown], [block]) ? shown : block;
      });
    return this.blocks;
  }

  /** Moves finished blocks out of `tail`, and gives the rest. */
  private settle(open: MarkedToken[], whole: MarkedToken[]): MarkedToken[] {
    const shown = open.filter(isShown);
    // A half-written line can still turn out to belong to the block before it.
    const kept = shown.slice(shown.at(-1)?.raw.trimEnd().includes('\n') ? -1 : -2);
    const count = open.findIndex((block) => block === kept[0]);
    if (count <= 0) return open;
    const rest = this.tail
      .split('\n')
      .slice(linesIn(open.slice(0, count)))
      .join('\n');
    // The lexer rewrites the source of some blocks, and then their lines cannot be counted.
    if (!readAlike(lex(rest), open.slice(count))) return open;
    this.tail = rest;
    this.settled.push(...whole.slice(0, count).filter(isShown));
    this.asides.splice(0, count);
    return open.slice(count);
  }

  /** Cuts finished parts out of the last block, if the rest reads the same without them, and gives that rest. */
  private shorten(open: MarkedToken[]): MarkedToken[] | undefined {
    const cut = findCut(open, this.tail);
    if (!cut) return undefined;
    const rest = lex(cut.source);
    const alone: Aside[] = [];
    setAside(alone, cut);
    const rejoined = rest.map((block, index) => putBack(block, alone[index]));
    // Items that are set aside before their list turns out to be loose stay tight until the end.
    if (!readAlike(rejoined, open, /<\/?p>|\n(?=<)/g)) return undefined;
    this.tail = cut.source;
    setAside(this.asides, cut);
    return rest;
  }
}

const isShown = ({ type }: MarkedToken): boolean => type !== 'space';

function readAlike(a: MarkedToken[], b: MarkedToken[], ignored?: RegExp): boolean {
  const html = (blocks: MarkedToken[]): string => Parser.parse(blocks).replaceAll(ignored ?? '', '');
  try {
    return html(a) === html(b);
  } catch {
    // The parser needs more stack than the lexer.
    return false;
  }
}

function lex(source: string): MarkedToken[] {
  try {
    return Lexer.lex(source) as MarkedToken[];
  } catch {
    // Nesting thousands deep overflows the lexer's stack.
    return [{ type: 'code', raw: source, text: source }];
  }
}
