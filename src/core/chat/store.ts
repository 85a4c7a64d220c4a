import { readdir, rm, stat } from 'node:fs/promises';
import path from 'node:path';
import type { StoredEvent } from '../../protocol/events.ts';
import { fail, messageOf, toProblem } from '../../protocol/problem.ts';
import type { ChatSummary } from '../../protocol/status.ts';
import { answerOf, foldTranscript } from '../../protocol/transcript.ts';
import { fingerprint } from '../config/fingerprint.ts';
import { isMissing } from '../config/private-file.ts';
import { chatPath, noSuchChat, readChatFile } from './chat-file.ts';
import { closeUnfinished } from './unfinished.ts';

interface Indexed extends ChatSummary {
  size: number;
  /** The title, questions and answers, in lower case. */
  words: string;
}

/** A workspace's chats go by its first folder. */
export function storeNameOf(folders: string[]): string {
  const first = folders.slice(0, 1).map((folder) => path.resolve(folder));
  // The editor and the terminal spell a Windows drive in different cases.
  return fingerprint(process.platform === 'win32' ? first.map((folder) => folder.toLowerCase()) : first);
}

/** The saved chats of one workspace. */
export class ChatStore {
  private readonly index = new Map<string, Indexed>();

  constructor(readonly folder: string) {}

  /** Newest first. A chat matches when it has every word of `query`. */
  async list(query = ''): Promise<ChatSummary[]> {
    const wanted = query.toLowerCase().split(/\s+/);
    const chats: ChatSummary[] = [];
    for (const { id, updatedAt, size } of await this.files()) {
      const known = this.index.get(id);
      const chat = known?.size === size ? known : { id, updatedAt, size, ...(await this.describe(id)) };
      this.index.set(id, chat);
      if (wanted.every((word) => chat.words.includes(word))) chats.push({ id, title: chat.title, updatedAt });
    }
    return chats;
  }

  /** Opens no chat. */
  async latest(): Promise<string | undefined> {
    return (await this.files())[0]?.id;
  }

  /** The intact events, with a notice of any that are not, and an end to each turn and call. */
  async read(id: string): Promise<{ events: StoredEvent[]; size: number }> {
    const file = chatPath(this.folder, id);
    const { events, damaged, size } = await readChatFile(file);
    if (damaged) {
      const message = `${damaged === 1 ? 'One record' : `${damaged} records`} of this chat could not be read.`;
      events.push({
        type: 'notice',
        problem: { code: 'chat-damaged', message, remedy: 'All the rest is here, and the file is unchanged.', file },
      });
    }
    return { events: closeUnfinished(events), size };
  }

  async delete(id: string): Promise<void> {
    this.index.delete(id);
    const file = chatPath(this.folder, id);
    await rm(file).catch((error: unknown) => {
      if (isMissing(error)) noSuchChat();
      const more = { file, detail: messageOf(error) };
      fail('write-failed', 'Pannier could not delete this chat.', 'Check that its folder is writable.', more);
    });
  }

  private async files(): Promise<{ id: string; updatedAt: string; size: number }[]> {
    const ids = (await readdir(this.folder).catch(() => [])).flatMap(
      (name) => /^([\w-]{1,64})\.jsonl$/.exec(name)?.[1] ?? [],
    );
    const found = await Promise.all(
      ids.map(async (id) => ({ id, facts: await stat(chatPath(this.folder, id)).catch(() => undefined) })),
    );
    return found
      .flatMap(({ id, facts }) =>
        facts ? { id, updatedAt: facts.mtime.toISOString(), size: facts.size, time: facts.mtimeMs } : [],
      )
      .sort((a, b) => b.time - a.time);
  }

  private async describe(id: string): Promise<{ title: string; words: string }> {
    try {
      const { title, turns } = foldTranscript((await readChatFile(chatPath(this.folder, id))).events);
      const words = [title, ...turns.flatMap((turn) => [turn.message.text, answerOf(turn)])].join('\n').toLowerCase();
      return { title: title || 'Untitled', words };
    } catch (error) {
      return { title: toProblem(error).message, words: '' };
    }
  }
}
