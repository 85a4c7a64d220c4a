// The Chat view renders what it is given and cannot take any of it back, so images are broken up on the way in.
// Code has to arrive untouched, to be copied. It is therefore given only inside fences that are written here, at the
// margin and after a blank line, where no Markdown parser can take them for anything else.

/** Invisible, and enough to part `!` from `[`, or to keep a line from opening a block. */
const JOINER = '\u2060';
const OPENING_FENCE = /^( *)(`{3,}(?=[^`]*$)|~{3,})[ \t]*([\w#+.-]*)/;
const MAY_BECOME_FENCE = /^ *(`{0,2}$|~{0,2}$|```|~~~)/;
/** Link definitions, HTML and maths can run on past a blank line, and so swallow a fence. */
const OPENS_LONG_BLOCK = /^(\s*)(?=[[<$])/;

/** Passes streamed Markdown on without anything that would load an image, however the text is split. */
export class SafeMarkdown {
  /** The start of a line that cannot be judged yet. */
  private held = '';
  private inProse = false;
  private last = '';
  private fence?: { marker: string; indent: RegExp };

  constructor(private readonly write: (markdown: string) => void) {}

  push(delta: string): void {
    // Parsers end a line at a lone carriage return too.
    const pieces = delta.replaceAll('\r', '').split(/(?<=\n)/);
    this.emit(pieces.map((piece) => this.take(piece)).join(''));
  }

  /** Closes what is open, so that whatever follows starts afresh. */
  end(): void {
    const rest = this.held || this.inProse ? this.take('\n') : '';
    this.emit(rest + (this.fence ? `${this.fence.marker}\n` : ''));
    this.fence = undefined;
  }

  private emit(markdown: string): void {
    if (markdown) this.write(markdown);
  }

  private take(piece: string): string {
    if (this.inProse) return this.prose(piece);
    const line = this.held + piece;
    const whole = line.endsWith('\n');
    this.held = '';
    if (!whole && (this.fence || !line.trim() || MAY_BECOME_FENCE.test(line))) {
      this.held = line;
      return '';
    }
    if (this.fence) {
      const { marker, indent } = this.fence;
      const code = line.replace(indent, '');
      if (!/^ {0,3}[`~]+\s*$/.test(code) || !code.trim().startsWith(marker)) return code;
      this.fence = undefined;
      return `${marker}\n\n`;
    }
    const [, indent = '', marker, language] = OPENING_FENCE.exec(line) ?? [];
    if (!marker) return this.prose(line.replace(OPENS_LONG_BLOCK, `$1${JOINER}`));
    this.fence = { marker, indent: new RegExp(`^ {0,${indent.length}}`) };
    return `\n\n${marker}${language}\n`;
  }

  private prose(text: string): string {
    const safe = (this.last + text).replace(/!(?=\[)/g, `$&${JOINER}`).slice(this.last.length);
    this.inProse = !text.endsWith('\n');
    this.last = text.at(-1) ?? this.last;
    return safe;
  }
}
