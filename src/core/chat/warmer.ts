type Job = (signal: AbortSignal) => Promise<void>;

/** Runs warm-ups one at a time, the latest wish only, and never beside a real request: Ollama would queue that. */
export class Warmer {
  private next?: Job;
  private running?: AbortController;
  private turns = 0;

  constructor(private readonly onError: (error: unknown) => void) {}

  wish(job: Job): void {
    this.next = job;
    void this.drain();
  }

  async around<T>(turn: () => Promise<T>): Promise<T> {
    this.turns++;
    this.cancel();
    try {
      return await turn();
    } finally {
      this.turns--;
      void this.drain();
    }
  }

  cancel(): void {
    this.next = undefined;
    this.running?.abort();
  }

  private async drain(): Promise<void> {
    while (this.next && !this.running && !this.turns) {
      const job = this.next;
      const { signal } = (this.running = new AbortController());
      this.next = undefined;
      await job(signal).catch((error: unknown) => signal.aborted || this.onError(error));
      this.running = undefined;
    }
  }
}
