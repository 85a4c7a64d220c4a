const DEFAULT_TIMEOUT_MS = 120_000;

/** The most that `setTimeout` takes. Given to the SDK, it leaves the timing to `Deadlines`. */
export const NEVER_MS = 2 ** 31 - 1;

export class TimedOut extends Error {
  constructor(readonly ms: number) {
    super('Timed out');
  }
}

/** Rejects as soon as `signal` is aborted, and leaves the work running. */
export function abortable<T>(work: Promise<T>, signal?: AbortSignal): Promise<T> {
  if (!signal) return work;
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    signal.addEventListener('abort', abort, { once: true });
    if (signal.aborted) abort();
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}

/** Waits until the work has ended, well or badly, but no longer than `ms`. */
export function waitAtMost(ms: number, work: Promise<unknown>): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, ms);
    const end = (): void => {
      clearTimeout(timer);
      resolve();
    };
    work.then(end, end);
  });
}

/** The clocks of one connection's requests. They stand still while the user is being asked something. */
export class Deadlines {
  private readonly clocks = new Set<NodeJS.Timeout>();
  private readonly questions = new Set<AbortController>();
  private readonly ms: number;

  constructor(ms = DEFAULT_TIMEOUT_MS) {
    this.ms = Math.min(ms, NEVER_MS);
  }

  /** Rejects with `TimedOut` when `extend` has not been called for too long, or with the reason of `outer`. */
  async run<T>(work: (signal: AbortSignal, extend: () => void) => Promise<T>, outer?: AbortSignal): Promise<T> {
    outer?.throwIfAborted();
    const request = new AbortController();
    const cancel = (): void => request.abort(outer?.reason);
    outer?.addEventListener('abort', cancel);
    const clock = setTimeout(() => {
      if (this.questions.size === 0) request.abort(new TimedOut(this.ms));
    }, this.ms);
    this.clocks.add(clock);
    try {
      return await abortable(
        work(request.signal, () => clock.refresh()),
        request.signal,
      );
    } finally {
      outer?.removeEventListener('abort', cancel);
      clearTimeout(clock);
      this.clocks.delete(clock);
      // Few servers withdraw their question when the call behind it is cancelled.
      if (request.signal.aborted && this.clocks.size === 0) for (const question of this.questions) question.abort();
    }
  }

  async whileAsking<T>(ask: (signal: AbortSignal) => Promise<T>, outer: AbortSignal): Promise<T> {
    outer.throwIfAborted();
    const question = new AbortController();
    const withdraw = (): void => question.abort(outer.reason);
    outer.addEventListener('abort', withdraw);
    this.questions.add(question);
    try {
      return await abortable(ask(question.signal), question.signal);
    } finally {
      outer.removeEventListener('abort', withdraw);
      this.questions.delete(question);
      for (const clock of this.clocks) clock.refresh();
    }
  }
}
