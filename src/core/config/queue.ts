/** Runs jobs one at a time, in order. One that fails does not hold up the next. */
export class Queue {
  private last: Promise<unknown> = Promise.resolve();

  run<T>(job: () => Promise<T>): Promise<T> {
    const result = this.last.then(job);
    this.last = result.catch(() => undefined);
    return result;
  }

  /** Resolves when all the jobs so far have ended. */
  async idle(): Promise<void> {
    await this.last;
  }
}
