import { constants } from 'node:os';

/** How the process ends: every way out stops the work in hand, then the servers, and only then exits. */
export class Lifetime {
  /** Set by a chat while Ctrl-C should stop only its turn. */
  onInterrupt: (() => void) | undefined;
  private readonly controller = new AbortController();
  private readonly cleanups: (() => Promise<void>)[] = [];
  private forcedCode: number | undefined;
  readonly signal = this.controller.signal;

  constructor() {
    process.on('SIGINT', () => {
      const stopTurn = this.onInterrupt;
      this.onInterrupt = undefined;
      if (stopTurn) stopTurn();
      else this.end('SIGINT');
    });
    for (const name of ['SIGTERM', 'SIGHUP'] as const) process.on(name, () => this.end(name));
    process.stdout.on('error', () => this.end('SIGPIPE'));
    // Losing the progress lines is no reason to lose the answer.
    process.stderr.on('error', () => undefined);
  }

  beforeExit(cleanup: () => Promise<void>): void {
    this.cleanups.push(cleanup);
  }

  /** Exits with the code that `work` gives. After a signal, work that does not stop is given a second. */
  async run(work: Promise<number>): Promise<never> {
    const abandoned = new Promise<number>((resolve) => {
      this.signal.addEventListener('abort', () => setTimeout(resolve, 1000, 1));
    });
    const code = await Promise.race([work, abandoned]);
    const flushed = Promise.all(
      [process.stdout, process.stderr].map((stream) => new Promise((resolve) => stream.write('', resolve))),
    );
    await Promise.allSettled(this.cleanups.map((cleanup) => cleanup()));
    await Promise.race([flushed, abandoned]);
    return process.exit(this.forcedCode ?? code);
  }

  private end(name: NodeJS.Signals): void {
    // Windows has no SIGPIPE.
    this.forcedCode ??= 128 + (constants.signals[name] ?? 13);
    this.controller.abort();
  }
}
