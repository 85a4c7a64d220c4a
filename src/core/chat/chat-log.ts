import type { ChatEvent, StoredEvent } from '../../protocol/events.ts';
import type { Problem } from '../../protocol/problem.ts';
import { applyEvent, foldTranscript, type ReplyPart, type Transcript } from '../../protocol/transcript.ts';
import { foldHistory, type History } from '../prompt/history.ts';
import type { ChatFile } from './chat-file.ts';
import { isStored } from './read-events.ts';

/** A chat's events, and all that follows from them: the two folds, the file and what listeners hear. */
export class ChatLog {
  readonly transcript: Transcript;
  private readonly listeners = new Set<(event: ChatEvent) => void>();
  private folded?: History;
  private calls: number;

  constructor(
    readonly events: StoredEvent[],
    private readonly file?: ChatFile,
  ) {
    this.transcript = foldTranscript(events);
    const ids = events.flatMap((event) =>
      event.type === 'reply' ? event.calls.map(({ id }) => Number(id.slice(4)) || 0) : [],
    );
    this.calls = ids.reduce((highest, id) => Math.max(highest, id), 0);
  }

  history(): History {
    return (this.folded ??= foldHistory(this.events));
  }

  /** Nine letters and digits: Mistral's templates take no other id. */
  nextCallId(): string {
    return `call${String(++this.calls).padStart(5, '0')}`;
  }

  subscribe(listener: (event: ChatEvent) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  emit(event: ChatEvent): void {
    if (event.type === 'reply-discarded' && !this.streamingReply()) return;
    let trouble: Problem | undefined;
    if (isStored(event)) {
      this.events.push(event);
      this.folded = undefined;
      trouble = this.file?.append(event, this.events);
    }
    applyEvent(this.transcript, event);
    for (const listener of this.listeners) listener(event);
    if (trouble) this.emit({ type: 'notice', problem: trouble });
  }

  /** Stores what has streamed of a reply that will not be finished. */
  keepPartialReply(): void {
    const reply = this.streamingReply();
    if (reply) this.emit({ type: 'reply', text: reply.text, thinking: reply.thinking, calls: [] });
  }

  private streamingReply(): ReplyPart | undefined {
    const last = this.transcript.turns.at(-1)?.parts.at(-1);
    return last?.kind === 'reply' && last.streaming ? last : undefined;
  }
}
