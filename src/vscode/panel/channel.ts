import type { ChatEvent } from '../../protocol/events.ts';
import { initialState, type PanelState, type PanelUpdate } from '../../protocol/panel.ts';
import type { Transcript, Turn } from '../../protocol/transcript.ts';
import { clipEvent, clipTurn, type ShowProblem } from './clip.ts';

const BATCH_MS = 33;
const PAGE_TURNS = 12;
const PAGE_CHARS = 40_000;

export interface ChatSource {
  readonly id: string;
  readonly transcript: Transcript;
  subscribe(listener: (event: ChatEvent) => void): () => void;
}

/** The one way to the webview. Waiting events go out before any other update, so order is kept. */
export class Channel {
  readonly state = initialState();
  private post?: (update: PanelUpdate) => void;
  private chat?: ChatSource;
  private unsubscribe?: () => void;
  private waiting: ChatEvent[] = [];
  private timer?: NodeJS.Timeout;

  constructor(private readonly show: ShowProblem) {}

  /** A webview that has just loaded starts from a snapshot, so nothing is kept while there is none. */
  connect(post: ((update: PanelUpdate) => void) | undefined): void {
    this.post = post;
    this.sendSnapshot();
  }

  follow(chat: ChatSource): void {
    this.unsubscribe?.();
    this.chat = chat;
    this.unsubscribe = chat.subscribe((event) => this.batch(event));
    this.sendSnapshot();
  }

  set(change: Partial<PanelState>): void {
    Object.assign(this.state, change);
    this.send({ type: 'state', change });
  }

  send(update: PanelUpdate): void {
    this.flush();
    this.post?.(update);
  }

  sendEarlier(before: string): void {
    const end = this.chat?.transcript.turns.findIndex((turn) => turn.id === before) ?? -1;
    if (end > 0) this.send({ type: 'earlier', ...this.page(end) });
  }

  private sendSnapshot(): void {
    this.waiting = [];
    if (!this.chat) return;
    const page = this.page(this.chat.transcript.turns.length);
    this.send({ type: 'snapshot', chat: this.chat.id, ...page, state: this.state });
  }

  /** The turns before `end` that fit one page, so opening a chat costs the same however long it is. */
  private page(end: number): { turns: Turn[]; more: boolean } {
    const turns: Turn[] = [];
    let chars = 0;
    for (const turn of this.chat?.transcript.turns.slice(Math.max(0, end - PAGE_TURNS), end).reverse() ?? []) {
      for (const part of turn.parts) if (part.kind === 'reply') chars += part.text.length;
      if (chars > PAGE_CHARS && turns.length > 0) break;
      turns.unshift(clipTurn(turn, this.show));
    }
    return { turns, more: end > turns.length };
  }

  private batch(event: ChatEvent): void {
    const clipped = clipEvent(event, this.show);
    if (!clipped) return;
    const last = this.waiting.at(-1);
    if ((clipped.type === 'text-delta' || clipped.type === 'thinking-delta') && last?.type === clipped.type) {
      this.waiting[this.waiting.length - 1] = { type: clipped.type, text: last.text + clipped.text };
    } else {
      this.waiting.push(clipped);
    }
    this.timer ??= setTimeout(() => this.flush(), BATCH_MS);
  }

  private flush(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    if (this.waiting.length > 0) this.post?.({ type: 'events', events: this.waiting });
    this.waiting = [];
  }
}
