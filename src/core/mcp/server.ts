import { formatProblem, ProblemError, toProblem, type Problem } from '../../protocol/problem.ts';
import type { ServerState } from '../../protocol/status.ts';
import type { ServerConfig } from '../config/types.ts';
import { resolveTransport } from '../config/variables.ts';
import { connect } from './connect.ts';
import type { Connection } from './connection.ts';
import { abortable, waitAtMost } from './deadlines.ts';
import { SessionLost, type Link } from './link.ts';
import { ListingCache } from './listing-cache.ts';
import { throttled, tidyLine } from './server-log.ts';
import type { ConnectionContext, SupervisorOptions } from './types.ts';

const RESTART_DELAYS_MS = [500, 1000, 2000, 4000, 8000];
/** A restart that fails in one of these ways is tried again; any other needs the user. */
const MAY_PASS = ['server-crashed', 'server-disconnected', 'server-unreachable', 'server-http-error'];
/** A server that has run this long begins its back-off afresh. */
const STABLE_MS = 60_000;
const CHAT_WAIT_MS = 15_000;
const DETAIL_LINES = 40;

/** One attempt to run the server, shared by all who need it. */
interface Run {
  stop: AbortController;
  connection: Promise<Connection>;
  /** Resolves when the attempt has ended, or has kept chats waiting long enough. */
  patience: Promise<void>;
  close(): Promise<void>;
}

/** One configured server's life: start, crash, restart and stop. Trust and switches are the supervisor's business. */
export class Server {
  state: ServerState = { kind: 'stopped' };
  readonly cache: ListingCache;
  private run?: Run;
  private closing: Promise<unknown> = Promise.resolve();
  private restarts = 0;
  private restartTimer?: NodeJS.Timeout;
  private readonly redact = (text: string): string => this.options.variables.redactor.redact(text);
  private readonly log = throttled((line) => this.options.log(this.config.id, tidyLine(line, this.redact)));

  constructor(
    /** May be replaced by one with the same fingerprint. */
    public config: ServerConfig,
    private readonly options: SupervisorOptions,
    private readonly hooks: { onChange(): void; mayRun(): boolean },
  ) {
    this.cache = new ListingCache(options.home, config, (error) => this.log(formatProblem(toProblem(error))));
  }

  /** Running, or meant to be. */
  get active(): boolean {
    return this.run !== undefined || this.restartTimer !== undefined;
  }

  start(): Promise<Connection> {
    return this.currentRun().connection;
  }

  /** Starts it and waits, but not for long: a slow server is left starting. */
  startForChat(): Promise<void> {
    return this.currentRun().patience;
  }

  async stop(): Promise<void> {
    this.restarts = 0;
    this.release({ kind: 'stopped' });
    await Promise.all([this.closing, this.cache.saved()]);
  }

  /** Starts the server if need be. `work` is repeated only when the server says that it did not run. */
  async use<T>(work: (connection: Connection) => Promise<T>, signal?: AbortSignal): Promise<T> {
    for (let renewed = false; ; renewed = true) {
      signal?.throwIfAborted();
      const run = this.currentRun();
      const connection = await abortable(run.connection, signal);
      try {
        return await work(connection);
      } catch (error) {
        if (!(error instanceof SessionLost) || renewed) throw error instanceof ProblemError ? this.place(error) : error;
        if (this.run !== run) continue;
        this.log('Its session has expired; connecting again.');
        this.run = undefined;
        // Other requests on the old session are about to learn the same, and must not be cut off first.
        void connection.idle().then(() => run.close());
      }
    }
  }

  private currentRun(): Run {
    if (this.run) return this.run;
    if (!this.hooks.mayRun()) throw this.stopped();
    clearTimeout(this.restartTimer);
    this.restartTimer = undefined;

    const stop = new AbortController();
    let link: Link | undefined;
    const context: ConnectionContext = {
      server: this.config,
      options: this.options,
      signal: stop.signal,
      log: this.log,
      redact: this.redact,
      onListing: (change) => {
        if (this.run === run && this.cache.update(change)) this.hooks.onChange();
      },
    };
    // The last process goes first, since it may hold a port or a lock.
    const resolving = this.closing.then(() => resolveTransport(this.config, this.options.variables));
    const transport = abortable(resolving, stop.signal);
    const connecting = transport.then((resolved) => connect(resolved, context, (opened) => (link = opened)));
    const connection = connecting.then(
      (opened) => {
        if (this.run !== run) throw this.stopped();
        const readyAt = Date.now();
        void link?.ended.then((problem) => this.run === run && this.crash(problem, Date.now() - readyAt));
        this.enter({ kind: 'ready' });
        return opened;
      },
      (error: unknown) => {
        if (this.run !== run) throw this.stopped();
        throw this.fail(error, this.restarts > 0 && MAY_PASS.includes(toProblem(error).code));
      },
    );
    const settled = connection.catch(() => undefined);
    const run: Run = {
      stop,
      connection,
      // The time that the user takes over an input does not count.
      patience: Promise.allSettled([transport]).then(() => waitAtMost(CHAT_WAIT_MS, settled)),
      close: async () => {
        stop.abort();
        await link?.close();
        // Stopped in the instant of launching, the process only now comes to hand.
        await waitAtMost(500, settled);
        await link?.close();
      },
    };
    this.run = run;
    this.enter({ kind: 'starting' });
    return run;
  }

  private crash(problem: Problem, uptimeMs: number): void {
    if (uptimeMs > STABLE_MS) this.restarts = 0;
    this.fail(new ProblemError(problem), true);
  }

  private fail(error: unknown, restart: boolean): ProblemError {
    const failure = this.place(error);
    this.log(failure.message);
    this.release({ kind: 'failed', problem: failure.problem });
    const delay = restart ? RESTART_DELAYS_MS[this.restarts] : undefined;
    if (delay === undefined) return failure;
    this.restarts++;
    this.log(`Restarting in ${delay / 1000} s.`);
    this.restartTimer = setTimeout(() => {
      this.restartTimer = undefined;
      if (this.hooks.mayRun()) this.currentRun();
    }, delay).unref();
    return failure;
  }

  private release(state: ServerState): void {
    clearTimeout(this.restartTimer);
    const { run } = this;
    this.run = this.restartTimer = undefined;
    if (run) this.closing = Promise.all([this.closing, run.close()]).then(() => undefined);
    this.enter(state);
  }

  private enter(state: ServerState): void {
    if (state.kind === 'stopped' && this.state.kind === 'stopped') return;
    this.state = state;
    this.hooks.onChange();
  }

  private stopped(): ProblemError {
    const message = `The server "${this.config.id}" was stopped.`;
    return new ProblemError({ code: 'server-stopped', message, remedy: 'Start it, then try again.' });
  }

  /** Ties a failure to the server's entry in its config, and takes the secrets out. */
  private place(error: unknown): ProblemError {
    const { file, line } = this.config.origin;
    const { message, remedy, detail, ...rest } = toProblem(error);
    const tidy = (text: string): string => tidyLine(text, this.redact);
    return new ProblemError({
      ...(!rest.file && { file, line }),
      ...rest,
      message: tidy(message),
      remedy: tidy(remedy),
      ...(detail && { detail: this.redact(detail).split('\n', DETAIL_LINES).map(tidy).join('\n') }),
    });
  }
}
