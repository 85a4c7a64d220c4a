import path from 'node:path';
import type { Chat } from '../core/chat/chat.ts';
import { Marks } from '../core/config/marks.ts';
import type { Host } from '../core/host.ts';
import { fail, ProblemError, toProblem, type Problem } from '../protocol/problem.ts';
import { answerOf } from '../protocol/transcript.ts';

interface Session {
  sessionId: string;
  title: string;
  modelName?: string;
  updatedAt?: string;
}

/** Hive's sessions: the chats of the server's own store, each with the model that it was made for. */
export class Sessions {
  private readonly modelNames: Marks;
  /** What was last read of `modelNames`. A session's model never changes. */
  private knownModels = new Map<string, string>();
  /** For each session in use, the end of its last query. */
  private readonly inUse = new Map<string, Promise<unknown>>();

  constructor(private readonly host: Host) {
    this.modelNames = new Marks(path.join(host.home.data, 'session-models'));
  }

  async create(modelName: string, title: string): Promise<Session> {
    const chat = this.host.newChat();
    const unsaved: Problem[] = [];
    chat.subscribe((event) => event.type === 'notice' && unsaved.push(event.problem));
    chat.rename(title);
    if (unsaved[0]) throw new ProblemError(unsaved[0]);
    await this.modelNames.add(chat.id, modelName).catch(async (error: unknown) => {
      await this.host.chats.delete(chat.id);
      throw error;
    });
    this.knownModels.set(chat.id, modelName);
    return { sessionId: chat.id, title, modelName };
  }

  async list(): Promise<Session[]> {
    const [chats, models] = await Promise.all([this.host.chats.list(), this.readModels()]);
    return chats.map(({ id, title, updatedAt }) => ({ sessionId: id, title, modelName: models.get(id), updatedAt }));
  }

  async find(id: string): Promise<Session> {
    return (await this.list()).find(({ sessionId }) => sessionId === id) ?? noSuchSession(id);
  }

  async read(id: string): Promise<object> {
    const session = await this.find(id);
    const { turns } = (await this.host.openChat(id)).transcript;
    const running = this.inUse.has(id) && turns.at(-1)?.outcome === 'interrupted' && turns.at(-1);
    const messages = turns.flatMap((turn) => [
      { role: 'user', content: turn.message.text, at: turn.at },
      {
        role: 'assistant',
        content: answerOf(turn),
        model: turn.model,
        outcome: turn === running ? 'running' : turn.outcome,
      },
    ]);
    return { ...session, messages };
  }

  /** Takes its place in the queue at once, so that queries to one session are answered in the order they came. */
  async use<T>(id: string, work: (chat: Chat, modelName?: string) => Promise<T>): Promise<T> {
    const run = async (): Promise<T> => {
      const chat = await this.host.openChat(id).catch((error: unknown) => {
        if (toProblem(error).code === 'chat-not-found') noSuchSession(id);
        throw error;
      });
      const modelName = this.knownModels.get(id) ?? (await this.readModels()).get(id);
      return work(chat, modelName).finally(async () => {
        // It went on as a copy, which has to keep the model. Failing at that must not lose the answer.
        if (chat.id !== id && modelName) await this.modelNames.add(chat.id, modelName).catch(() => undefined);
      });
    };
    const result = (this.inUse.get(id) ?? Promise.resolve()).then(run, run);
    this.inUse.set(id, result);
    try {
      return await result;
    } finally {
      if (this.inUse.get(id) === result) this.inUse.delete(id);
    }
  }

  /** Deletes none while one of them is answering, since its answer would be written back. */
  async delete(sessions: Session[]): Promise<{ deleted: number }> {
    const busy = sessions.find(({ sessionId }) => this.inUse.has(sessionId));
    if (busy)
      fail('session-busy', `The session "${busy.sessionId}" is answering.`, 'Cancel its query, or wait for it.');
    for (const { sessionId } of sessions) {
      await this.host.chats.delete(sessionId);
      await this.modelNames.delete(sessionId);
    }
    return { deleted: sessions.length };
  }

  private async readModels(): Promise<Map<string, string>> {
    return (this.knownModels = new Map((await this.modelNames.list()).map(({ key, label }) => [key, label])));
  }
}

function noSuchSession(id: string): never {
  fail('session-not-found', `There is no session "${id}".`, 'Call list_sessions for those that exist.');
}
