import { randomUUID } from 'node:crypto';
import { appendFileSync, mkdirSync, statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import type { StoredEvent } from '../../protocol/events.ts';
import { fail, messageOf, type Problem } from '../../protocol/problem.ts';
import { isMissing } from '../config/private-file.ts';
import { readEvent } from './read-events.ts';

const VERSION = 1;
const HEADER = JSON.stringify({ format: 'pannier-chat', version: VERSION });

export function chatPath(folder: string, id: string): string {
  if (!/^[\w-]{1,64}$/.test(id)) noSuchChat();
  return path.join(folder, `${id}.jsonl`);
}

export function noSuchChat(): never {
  fail('chat-not-found', 'There is no such chat.', 'Choose one from the list, or start a new one.');
}

export async function readChatFile(file: string): Promise<{ events: StoredEvent[]; damaged: number; size: number }> {
  const bytes = await readFile(file).catch((error: unknown) => {
    if (isMissing(error)) noSuchChat();
    fail('read-failed', 'Pannier could not read this chat.', 'Check its permissions.', {
      file,
      detail: messageOf(error),
    });
  });
  const lines = new TextDecoder()
    .decode(bytes)
    .split('\n')
    .filter((line) => line.trim());
  const version = /^\{\s*"format":\s*"pannier-chat",\s*"version":\s*(\d+)/.exec(lines[0] ?? '')?.[1];
  if (Number(version) > VERSION) {
    fail('chat-too-new', 'A newer Pannier saved this chat.', 'Update Pannier to open it. The file is unchanged.', {
      file,
    });
  }
  const records = lines.slice(version ? 1 : 0);
  const events = records.flatMap((line) => readEvent(line) ?? []);
  return { events, damaged: records.length - events.length, size: bytes.length };
}

/** The file of one chat. It is only ever appended to, and by one writer: a second goes on in a copy. */
export class ChatFile {
  private waiting: StoredEvent[] = [];
  private failing = false;
  /** The last line may be torn. */
  private torn: boolean;

  constructor(
    private readonly folder: string,
    private readonly redact: (text: string) => string,
    public id: string = randomUUID(),
    private size = 0,
  ) {
    this.torn = size > 0;
  }

  /**
   * Synchronous, so that a call is on the disk before it runs. What cannot be written is kept for the next time.
   * `all` is the whole chat, with `event` last. Returns what the user should be told.
   */
  append(event: StoredEvent, all: StoredEvent[]): Problem | undefined {
    this.waiting.push(event);
    try {
      const moved = this.sizeOnDisk() !== this.size;
      if (moved) Object.assign(this, { id: randomUUID(), size: 0, torn: false, waiting: [...all] });
      this.flush();
      this.failing = false;
      const message = 'Another window or terminal changed this chat, so it goes on here as a copy.';
      return moved ? { code: 'chat-copied', message, remedy: 'Both are in the list of chats.' } : undefined;
    } catch (error) {
      if (this.failing) return undefined;
      this.failing = true;
      const remedy = 'Free some disk space or make the folder writable: it is saved with the next message.';
      return {
        code: 'write-failed',
        message: 'This chat could not be saved.',
        remedy,
        file: this.folder,
        detail: messageOf(error),
      };
    }
  }

  private flush(): void {
    if (!this.size) {
      mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      this.write(HEADER);
    }
    for (let next = this.waiting[0]; next; next = this.waiting[0]) {
      this.write(serialise(next, this.redact));
      this.waiting.shift();
    }
  }

  private write(line: string): void {
    const text = `${this.torn ? '\n' : ''}${line}\n`;
    try {
      appendFileSync(chatPath(this.folder, this.id), text, { mode: 0o600 });
    } catch (error) {
      this.size = this.sizeOnDisk();
      this.torn = this.size > 0;
      throw error;
    }
    this.size += Buffer.byteLength(text);
    this.torn = false;
  }

  private sizeOnDisk(): number {
    return statSync(chatPath(this.folder, this.id), { throwIfNoEntry: false })?.size ?? 0;
  }
}

function serialise(event: StoredEvent, redact: (text: string) => string): string {
  return JSON.stringify(event, function (this: object, key, value: unknown) {
    // In base64 a chance match with a secret would be no secret, and hiding it would ruin the bytes.
    const bytes = (key === 'data' && 'mimeType' in this) || (key === 'before' && 'afterSha256' in this);
    return typeof value !== 'string' || bytes || (key === 'type' && this === event) ? value : redact(value);
  });
}
