import type { Chat, SendOptions } from '../../core/chat/chat.ts';
import { submit } from '../../core/commands.ts';
import type { Host } from '../../core/host.ts';
import type { Attachment } from '../../protocol/events.ts';
import type { Channel } from './channel.ts';
import { settleEdits } from './settle-edits.ts';

interface Outgoing {
  id: string;
  text: string;
  /** Still being read, so that a slow attachment cannot let a later message overtake this one. */
  attachments: Promise<Attachment[] | undefined>;
  authored?: boolean;
  model?: string;
  /** Puts it back in the input, when it will not be sent after all. */
  giveBack(): void;
}

export interface ConversationFront {
  channel: Channel;
  approve: SendOptions['approve'];
  onIdle(): void;
  clear(): void;
  setModel(name: string): Promise<void>;
  report(error: unknown): void;
}

/** One open chat, and the messages that wait for it. */
export class Conversation {
  /** Settles when nothing runs or waits. */
  idle = Promise.resolve();
  private queue: Outgoing[] = [];
  private running?: AbortController;
  private closed = false;

  constructor(
    readonly host: Host,
    readonly chat: Chat,
    private readonly front: ConversationFront,
  ) {}

  send(outgoing: Omit<Outgoing, 'id'>): void {
    // A failure is reported when the message's turn comes.
    outgoing.attachments.catch(() => undefined);
    this.queue.push({ ...outgoing, id: crypto.randomUUID() });
    if (this.running) this.publish();
    else this.idle = this.drain();
  }

  /** Sends a turn's message again, in place of that turn and all after it. */
  async resend(turnId: string, change: { text?: string; model?: string }): Promise<void> {
    const turn = this.chat.transcript.turns.find(({ id }) => id === turnId);
    if (!turn || this.running) return;
    const { text = turn.message.text, model } = change;
    // Trying again does not make a server's prompt the user's own words.
    const authored = change.text === undefined ? turn.message.authored : undefined;
    const giveBack = (): void => void (change.text && this.front.channel.send({ type: 'compose', text }));
    try {
      if (!(await settleEdits(this.chat, turn))) return giveBack();
      this.chat.rewind(turnId);
    } catch (error) {
      giveBack();
      throw error;
    }
    this.send({ text, attachments: Promise.resolve(turn.message.attachments), authored, model, giveBack });
  }

  unqueue(id: string): void {
    this.withdraw(this.queue.filter((outgoing) => outgoing.id === id));
  }

  /** What was queued returns to the input: it may depend on the answer that was stopped. */
  stop(): void {
    this.withdraw(this.queue);
    this.running?.abort();
  }

  close(): void {
    this.stop();
    this.closed = true;
  }

  private withdraw(outgoing: Outgoing[]): void {
    this.queue = this.queue.filter((queued) => !outgoing.includes(queued));
    for (const { giveBack } of outgoing.toReversed()) giveBack();
    this.publish();
  }

  private async drain(): Promise<void> {
    for (let next; (next = this.queue.shift());) {
      this.running = new AbortController();
      this.publish();
      await this.deliver(next, this.running.signal);
    }
    this.running = undefined;
    this.publish();
    this.front.onIdle();
  }

  private async deliver(
    { text, attachments, authored, model, giveBack }: Outgoing,
    signal: AbortSignal,
  ): Promise<void> {
    const { channel, approve } = this.front;
    channel.set({ note: null, problem: null });
    try {
      const message = { text, attachments: await attachments, authored };
      const options = { model, signal, approve, singleTurn: channel.state.singleTurn };
      if (authored === false) return void (await this.chat.send(message, options));
      const result = await submit(this.host, this.chat, message, options);
      if (this.closed) return;
      if (result.kind === 'text') channel.set({ note: result.markdown });
      else if (result.kind === 'model') await this.front.setModel(result.model);
      else if (result.kind === 'clear') this.front.clear();
    } catch (error) {
      giveBack();
      if (!signal.aborted) this.front.report(error);
    }
  }

  private publish(): void {
    if (this.closed) return;
    const queue = this.queue.map(({ id, text }) => ({ id, text }));
    this.front.channel.set({ busy: this.running !== undefined, queue });
  }
}
