/** A position in text that may still be arriving. */
export class Cursor {
  /** Set once a read has depended on where the text ends: more text could change its result. */
  sawEnd = false;

  constructor(
    readonly text: string,
    public at = 0,
  ) {}

  /** The next character, or '' at the end. */
  peek(): string {
    if (this.at >= this.text.length) this.sawEnd = true;
    return this.text.charAt(this.at);
  }

  sees(literal: string): boolean {
    if (this.peek() !== literal[0]) return false;
    if (this.text.startsWith(literal, this.at)) return true;
    if (this.text.length - this.at < literal.length && literal.startsWith(this.text.slice(this.at))) this.sawEnd = true;
    return false;
  }

  /** Moves past the first of `literals` that comes next. */
  take(...literals: string[]): string | undefined {
    const found = literals.find((literal) => this.sees(literal));
    this.at += found?.length ?? 0;
    return found;
  }

  /** `run` is sticky, and any start of a match is a match too. */
  takeRun(run: RegExp): string {
    run.lastIndex = this.at;
    const found = run.exec(this.text)?.[0] ?? '';
    this.at += found.length;
    this.peek();
    return found;
  }

  skipSpace(): this {
    this.takeRun(/\s*/y);
    return this;
  }

  /** The text up to `closer`, which is passed too. */
  takeUntil(closer: string): string | undefined {
    const start = this.at;
    const end = this.text.indexOf(closer, start);
    this.at = end < 0 ? this.text.length : end + closer.length;
    if (end >= 0) return this.text.slice(start, end);
    this.sawEnd = true;
    return undefined;
  }
}
