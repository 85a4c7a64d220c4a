import { formatProblem, type Problem } from '../protocol/problem.ts';
import { MarkdownStream } from './markdown.ts';
import { oneLine, printable, printableJson } from './printable.ts';
import { hasColour, paint, type Style } from './style.ts';

const { stdout, stderr } = process;
const ERASE_LINE = '\r\x1b[K';

/** The one way to the terminal: answers go to stdout, all else to stderr, and nothing unprintable to either. */
export class Screen {
  private markdown: MarkdownStream | undefined;
  private midLine = false;
  private ticker: NodeJS.Timeout | undefined;
  private lastStatus: string | undefined;
  private postponed: (() => void)[] | undefined;
  private readonly warnedAhead = new Set<string>();

  constructor(private readonly quiet = false) {}

  /** Adds to the answer. */
  write(markdown: string): void {
    const text = printable(markdown);
    if (!text) return;
    this.clearStatus();
    if (hasColour(stdout)) this.markdown ??= new MarkdownStream();
    stdout.write(this.markdown?.push(text) ?? text);
    this.midLine = !text.endsWith('\n');
  }

  endAnswer(): void {
    if (this.midLine) stdout.write(`${this.markdown?.endLine() ?? ''}\n`);
    this.markdown = undefined;
    this.midLine = false;
  }

  print(markdown: string): void {
    this.write(markdown);
    this.endAnswer();
  }

  /** A heading, and rows in aligned columns under it. */
  table(heading: string, rows: string[][], style: Style = 'bold'): void {
    this.clearStatus();
    const cells = rows.map((row) => row.map(printable));
    const widths = cells[0]?.map((_, column) => Math.max(...cells.map((row) => row[column]?.length ?? 0))) ?? [];
    const lines = cells.map((row) => `  ${row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join('  ')}`);
    stdout.write([styled(stdout, heading, style), ...lines.map((line) => line.trimEnd()), ''].join('\n'));
  }

  json(value: unknown): void {
    this.clearStatus();
    stdout.write(`${printableJson(value)}\n`);
  }

  /** A line that `--quiet` leaves out. */
  progress(text: string, style: Style = 'dim'): void {
    if (!this.quiet) this.note(text, style);
  }

  problem({ detail, ...problem }: Problem, style: Style = 'red'): void {
    this.note(formatProblem(problem), style);
    if (detail) this.note(detail.replace(/^/gm, '  '), 'dim');
  }

  /** For a problem of the setup, which the first turn will bring up again. */
  warnAhead(problem: Problem): void {
    this.warnedAhead.add(formatProblem(problem));
    this.problem(problem, 'yellow');
  }

  warn(problem: Problem): void {
    if (!this.warnedAhead.delete(formatProblem(problem))) this.problem(problem, 'yellow');
  }

  /** Waits while a question is open, so that nothing comes between the question and its answer. */
  note(text: string, style?: Style): void {
    if (this.postponed) this.postponed.push(() => this.note(text, style));
    else this.show(text, style);
  }

  show(text: string, style?: Style): void {
    this.clearStatus();
    if (stdout.isTTY) this.endAnswer();
    stderr.write(`${styled(stderr, text, style)}\n`);
  }

  /** What is being waited for: a line with a clock on a terminal, which the next output replaces. */
  status(text: string): void {
    if (this.quiet || this.postponed || text === this.lastStatus || (stdout.isTTY && this.midLine)) return;
    if (stderr.isTTY && process.env.TERM !== 'dumb') {
      this.clearStatus();
      const since = Date.now();
      const draw = (): void => {
        const seconds = Math.floor((Date.now() - since) / 1000);
        const line = `${oneLine(printable(text), (stderr.columns || 80) - 12)}…${seconds ? ` ${seconds} s` : ''}`;
        stderr.write(ERASE_LINE + styled(stderr, line, 'dim'));
      };
      draw();
      this.ticker = setInterval(draw, 1000).unref();
    } else {
      this.show(`${oneLine(text, 200)}…`);
    }
    this.lastStatus = text;
  }

  clearStatus(): void {
    if (this.ticker) stderr.write(ERASE_LINE);
    clearInterval(this.ticker);
    this.ticker = this.lastStatus = undefined;
  }

  async whileAsking<T>(ask: () => Promise<T>): Promise<T> {
    this.clearStatus();
    if (stdout.isTTY) this.endAnswer();
    const postponed: (() => void)[] = (this.postponed = []);
    try {
      return await ask();
    } finally {
      this.postponed = undefined;
      for (const show of postponed) show();
    }
  }
}

function styled(stream: NodeJS.WriteStream, text: string, style?: Style): string {
  return style && hasColour(stream) ? paint(style, printable(text)) : printable(text);
}
