import { readdir, rm, stat } from 'node:fs/promises';
import { toProblem } from '../../protocol/problem.ts';
import type { ChatSummary } from '../../protocol/status.ts';
import { answerOf, foldTranscript } from '../../protocol/transcript.ts';
import { isMissing } from '../config/private-file.ts';
import { chatPath, noSuchChat, readChatFile } from './chat-file.ts';

interface Indexed extends ChatSummary {
  size: number;
  /** The title, questions and answers, in lower case. */
  words: string;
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

  async delete(id: string): Promise<void> {
    this.index.delete(id);
    await rm(chatPath(this.folder, id)).catch((error: unknown) => {
      if (isMissing(error)) noSuchChat();
      throw error;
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
