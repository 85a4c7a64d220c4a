import { randomUUID } from 'node:crypto';
import type { Attachment, ChatEvent, StoredEvent, UserMessage } from '../../protocol/events.ts';
import { fail, toProblem, type Problem } from '../../protocol/problem.ts';
import { editsOf, type Transcript, type Turn } from '../../protocol/transcript.ts';
import type { TurnContext } from '../agent/context.ts';
import { runTurn } from '../agent/loop.ts';
import { withUsableTools } from '../agent/offer.ts';
import { summarise } from '../agent/summarise.ts';
import { readDraftAhead } from '../agent/warm.ts';
import { abortable } from '../mcp/deadlines.ts';
import { Approvals, type Approve } from '../tools/approval.ts';
import { isSmallTalk } from '../tools/selection/small-talk.ts';
import type { ChatFile } from './chat-file.ts';
import { ChatLog } from './chat-log.ts';
import { transcriptToMarkdown } from './markdown.ts';
import { isStored } from './read-events.ts';
import type { ChatServices } from './services.ts';

export interface SendOptions {
  model?: string;
  singleTurn?: boolean;
  noTools?: boolean;
  signal?: AbortSignal;
  /** The text is not from a person at this machine. */
  unattended?: boolean;
  /** Absent: every call that needs approval is denied. */
  approve?: Approve;
}

/** One conversation: the turns that add to its log, one after another. */
export class Chat {
  readonly transcript: Transcript;
  private readonly log: ChatLog;
  private readonly approvals: Approvals;
  private readonly memoryId = randomUUID();
  private queue: Promise<unknown> = Promise.resolve();
  private readonly running = new Set<AbortController>();
  private warmed = false;

  /** Without a file the chat lives in memory only. */
  constructor(
    private readonly services: ChatServices,
    events: StoredEvent[],
    private readonly file?: ChatFile,
  ) {
    this.log = new ChatLog(events, file);
    this.transcript = this.log.transcript;
    this.approvals = new Approvals(services.approvals);
  }

  get id(): string {
    return this.file?.id ?? this.memoryId;
  }

  get busy(): boolean {
    return this.running.size > 0;
  }

  /** The listener hears each event after `transcript` has taken it. */
  subscribe(listener: (event: ChatEvent) => void): () => void {
    return this.log.subscribe(listener);
  }

  /** Never rejects: a failure is the turn's `problem`. What `answer` returns is the turn's `data`. */
  send(
    message: UserMessage,
    options: SendOptions = {},
    answer: (context: TurnContext) => Promise<unknown> = runTurn,
  ): Promise<Turn> {
    return this.enqueue(options.signal, async (signal) => {
      const started = performance.now();
      const naming = abortable(this.services.modelName(options.model), signal);
      const model = await naming.catch(() => options.model ?? '');
      const sent = options.unattended ? { ...message, authored: false } : message;
      this.log.emit({ type: 'turn-started', turn: randomUUID(), at: new Date().toISOString(), model, message: sent });
      const ms = (): number => Math.round(performance.now() - started);
      try {
        await naming;
        const context = await this.context({ ...options, model }, signal);
        const data = await answer(context).catch((error: unknown) => {
          if (toProblem(error).code === 'window-full') context.model.forgetLimits();
          throw error;
        });
        this.log.emit({ type: 'turn-ended', outcome: 'answered', ms: ms(), data });
        if (this.warmed) this.warm('', { model });
      } catch (error) {
        this.log.keepPartialReply();
        if (signal.aborted) this.log.emit({ type: 'turn-ended', outcome: 'stopped', ms: ms() });
        else this.log.emit({ type: 'turn-ended', outcome: 'failed', ms: ms(), problem: this.explain(error) });
      }
      return this.transcript.turns.at(-1) as Turn;
    });
  }

  /** Replaces all of the chat so far, for the model, with a summary. */
  compact(options: SendOptions = {}): Promise<string> {
    return this.enqueue(options.signal, async (signal) => {
      const last =
        this.log.history().entries.at(-1) ??
        fail('nothing-to-compact', 'There is nothing to summarise yet.', 'Ask something first.');
      const context = await this.context(options, signal);
      // No turn is running, so there is none to show progress in.
      const emit = (event: ChatEvent): void => (isStored(event) ? this.log.emit(event) : undefined);
      if (!(await summarise({ ...context, emit }, last.turn))) {
        fail('no-summary', 'The model did not write a summary.', 'Try again, or start a new chat.');
      }
      return this.log.history().summary;
    });
  }

  /** Stops the running turn and those that wait. */
  stop(): void {
    for (const controller of this.running) controller.abort();
  }

  /** Has the model read ahead what the draft will need. From now on that also happens after each answer. */
  warm(draft: string, { model, attachments }: { model?: string; attachments?: Attachment[] } = {}): void {
    this.warmed = true;
    // These may be the start of a real question, and would push its tools out of the cache.
    const text = isSmallTalk(draft) || draft.startsWith('/') ? '' : draft;
    this.services.warmer.wish(async (signal) => {
      const setup = await this.services.setUp({ model, purpose: 'warm', signal });
      await readDraftAhead(setup, this.log.events, { text, attachments }, signal);
    });
  }

  rewind(turn: string): void {
    if (this.busy) fail('chat-busy', 'The model is still answering.', 'Stop it first.');
    this.log.emit({ type: 'rewound', turn });
  }

  rename(title: string): void {
    this.log.emit({ type: 'renamed', title });
  }

  async undoEdits(turn: string): Promise<void> {
    await this.services.undo(this.transcript.turns.filter(({ id }) => id === turn).flatMap(editsOf));
    this.log.emit({ type: 'edits-undone', turn });
  }

  toMarkdown(): string {
    return this.services.redact(transcriptToMarkdown(this.transcript));
  }

  private enqueue<T>(outer: AbortSignal | undefined, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const controller = new AbortController();
    const signal = AbortSignal.any([controller.signal, this.services.closing, ...(outer ? [outer] : [])]);
    this.running.add(controller);
    const done = this.queue
      .then(() => this.services.warmer.around(() => work(signal)))
      .finally(() => this.running.delete(controller));
    this.queue = done.catch(() => undefined);
    return done;
  }

  private async context(options: SendOptions, signal: AbortSignal): Promise<TurnContext> {
    // Work that outlives Stop must not write into a later turn.
    const emit = (event: ChatEvent): void =>
      signal.aborted && event.type !== 'call-ended' ? undefined : this.log.emit(event);
    const purpose = options.noTools ? 'answer' : 'turn';
    const setup = await abortable(this.services.setUp({ model: options.model, purpose, signal, emit }), signal);
    return {
      ...options,
      ...setup,
      emit,
      signal,
      history: () => withUsableTools(this.log.history(), setup),
      approvals: this.approvals,
      nextCallId: () => this.log.nextCallId(),
      redact: this.services.redact,
    };
  }

  private explain(error: unknown): Problem {
    const problem = toProblem(error);
    if (problem.code === 'unexpected' && error instanceof Error) this.services.log(error.stack ?? error.message);
    const { redact } = this.services;
    return { ...problem, message: redact(problem.message), detail: problem.detail && redact(problem.detail) };
  }
}
