import { paint, type Style } from './style.ts';

const LONGEST_SPAN = 200;
const UNDECIDED_START = /^ *(#{0,6}|[-*+>]|`{1,2}|`{3}.*)$/;
const FENCE = /^ *(`{3,})([^`]*)$/;
const SPANS: [RegExp, Style][] = [
  [/^`([^`]+)`$/, 'cyan'],
  [/^\*\*([^\s*](?:.*\S)?)\*\*$/, 'bold'],
  [/^\*([^\s*](?:[^*]*[^\s*])?)\*$/, 'italic'],
];

/**
 * Styles Markdown as it arrives, without moving the cursor. Only an open marker is held back, and only the markers of a
 * finished span are dropped, so arithmetic and globs come out as written.
 */
export class MarkdownStream {
  private start: string | undefined = '';
  private span = '';
  private previous = ' ';
  private heading = false;
  private fence = '';

  push(text: string): string {
    let shown = '';
    for (const character of text) shown += character === '\n' ? `${this.endLine()}\n` : this.take(character);
    return shown;
  }

  /** Gives up what is held back. */
  endLine(): string {
    const fence = FENCE.exec(this.start ?? '');
    const rest = fence ? this.toggleFence(fence) : this.inline(this.start ?? '') + this.span;
    this.start = this.span = '';
    this.previous = ' ';
    this.heading = false;
    return rest;
  }

  private toggleFence([line, ticks = '', language]: RegExpExecArray): string {
    if (!this.fence) this.fence = ticks;
    else if (ticks.length >= this.fence.length && !language?.trim()) this.fence = '';
    return paint('dim', line);
  }

  private take(character: string): string {
    if (this.start === undefined) return this.inline(character);
    const start = this.start + character;
    this.start = start.length < LONGEST_SPAN && UNDECIDED_START.test(start) ? start : undefined;
    if (this.start !== undefined) return '';
    if (this.fence) return this.inline(start);
    this.heading = /^ *#+ $/.test(start);
    return this.heading ? '' : this.inline(start.replace(/^( *)[-*+] $/, '$1• ').replace(/^( *)> $/, '$1│ '));
  }

  private inline(text: string): string {
    if (this.fence) return text;
    let shown = '';
    for (const character of text) {
      const opens = character === '`' || (character === '*' && /[\s("']/.test(this.previous));
      this.previous = character;
      shown += this.span || opens ? this.extendSpan(character) : character;
    }
    return this.heading && shown ? paint('bold', shown) : shown;
  }

  private extendSpan(character: string): string {
    const span = this.span + character;
    this.span = '';
    for (const [pattern, style] of SPANS) {
      const inner = pattern.exec(span)?.[1];
      if (inner) return paint(style, inner);
    }
    if (span.length > LONGEST_SPAN || /^(\*+[\s./]|``|\*{3})$/.test(span)) return span;
    this.span = span;
    return '';
  }
}
