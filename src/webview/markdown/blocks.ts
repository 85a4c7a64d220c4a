import { Lexer, type MarkedToken, type Tokens } from 'marked';

/**
 * Splits growing Markdown into blocks, reading again only its end, so a token costs the same however long the answer is.
 * A finished block, list item or table row keeps its identity.
 */
export class BlockReader {
  private text = '';
  private blocks: MarkedToken[] = [];
  private settled: MarkedToken[] = [];
  /** The source that is still open, with no carriage returns. */
  private tail = '';
  /** The finished part of the list or table that `tail` goes on with. */
  private head: Tokens.List | Tokens.Table | undefined = undefined;

  read(text: string): MarkedToken[] {
    if (text === this.text) return this.blocks;
    if (!text.startsWith(this.text)) Object.assign(this, new BlockReader());
    this.tail += text.slice(this.text.length).replaceAll('\r', '');
    this.text = text;
    const open = lex(this.tail);
    const joined = open.map((block, index) => (index === 0 ? this.join(block) : block));
    this.blocks = [...this.settled, ...joined];
    this.settle(open, joined);
    return this.blocks;
  }

  private join(block: MarkedToken): MarkedToken {
    const { head } = this;
    if (head?.type === 'list' && block.type === 'list') return { ...head, items: [...head.items, ...block.items] };
    if (head?.type === 'table' && block.type === 'table') return { ...head, rows: [...head.rows, ...block.rows] };
    return block;
  }

  /** The last two of anything stay open: a half-written line can still turn out to belong to the one before it. */
  private settle(open: MarkedToken[], joined: MarkedToken[]): void {
    const [first] = open;
    const [whole] = joined;
    // The block before the last is safe too, once the last has a whole line.
    const kept = open.at(-1)?.raw.trimEnd().includes('\n') ? 1 : 2;
    if (open.length > kept) {
      if (!this.keepFrom(open.slice(-kept))) return;
      this.settled.push(...joined.slice(0, -kept));
      this.head = undefined;
    } else if (first?.type === 'list' && whole?.type === 'list' && first.items.length > 2) {
      if (this.keepFrom([...first.items.slice(-2), ...open.slice(1)]))
        this.head = { ...whole, items: whole.items.slice(0, -2) };
    } else if (first?.type === 'table' && whole?.type === 'table' && first.rows.length > 2) {
      const lines = this.tail.replace(/^\s*\n/, '').split('\n');
      lines.splice(2, first.rows.length - 2);
      this.tail = lines.join('\n');
      this.head = { ...whole, rows: whole.rows.slice(0, -2) };
    }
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

function lex(source: string): MarkedToken[] {
  try {
    return (Lexer.lex(source) as MarkedToken[]).filter(({ type }) => type !== 'space');
  } catch {
    // Nesting thousands deep overflows the lexer's stack.
    return [{ type: 'code', raw: source, text: source }];
  }
}
