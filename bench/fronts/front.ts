import type { Job } from './jobs.ts';

export interface Front {
  /** Gets a chat ready, untimed, and gives the timed part. Gives nothing for a job that this front does not have. */
  prepare(job: Job): Promise<Timed | undefined>;
  /** The config has changed. */
  reconnect(): Promise<unknown>;
  close(): Promise<unknown>;
}

/** Sends the job's text, and gives the milliseconds until `ending` is shown. */
export type Timed = (ending: string) => Promise<number>;

/** For work that gives what the user is shown. */
export function timing(work: (ending: string) => Promise<string>): Timed {
  return async (ending) => {
    const started = performance.now();
    const shown = await work(ending);
    const ms = performance.now() - started;
    if (!shown.includes(ending)) throw new Error(`It ended with: ${shown.slice(-500)}`);
    return ms;
  };
}
