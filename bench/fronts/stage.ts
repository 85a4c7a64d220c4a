// What the fronts share: a workspace, a home and an Ollama that plays the job in hand.
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { ChatFile } from '../../src/core/chat/chat-file.ts';
import { storeNameOf } from '../../src/core/chat/store.ts';
import { findHome } from '../../src/core/config/home.ts';
import type { StoredEvent } from '../../src/protocol/events.ts';
import { scratch } from '../../test/support/scratch.ts';
import { startScriptedOllama, type Reply } from '../../test/support/scripted-ollama.ts';
import { listingServer } from '../rig.ts';
import type { Front } from './front.ts';
import { EDITED, toolList, workspaceFiles, type Job } from './jobs.ts';

interface Request {
  messages: { role: string; content: string }[];
  format?: object;
}

const TOKEN = /[^]{1,4}/g;
const TURNS_A_SUMMARY = 40;

export class Stage {
  readonly folder = scratch(workspaceFiles());
  readonly config = path.join(this.folder, 'mcp.json');
  readonly env = { PANNIER_HOME: scratch(), OLLAMA_HOST: '' };
  readonly home = findHome(this.env);
  private playing?: { job: Job; ending: string; done: boolean };
  private count = 0;

  async open(): Promise<this> {
    const ollama = await startScriptedOllama((request: Request) => {
      ollama.requests.length = ollama.warmups.length = ollama.headers.length = 0;
      return this.reply(request);
    });
    this.env.OLLAMA_HOST = ollama.url;
    return this;
  }

  offerTools(count: number): void {
    writeFileSync(this.config, JSON.stringify({ mcpServers: { things: listingServer(toolList(count)) } }));
  }

  /** Saves a chat, summarised as often as a real one would be. It is then the latest of its store. */
  saveChat(turns: number, store = storeNameOf([this.folder])): { id: string; title: string } {
    const title = `Saved chat ${++this.count}.`;
    const events: StoredEvent[] = [{ type: 'renamed', title }];
    for (let at = 1; at <= turns; at++) {
      const message = { text: `Question ${at}` };
      events.push(
        { type: 'turn-started', turn: `turn-${at}`, at: new Date(0).toISOString(), model: 'scripted', message },
        { type: 'reply', text: `Answer ${at} has **a few** more words. `.repeat(8), thinking: '', calls: [] },
        { type: 'turn-ended', outcome: 'answered', ms: 1000 },
      );
      if (at % TURNS_A_SUMMARY === 0)
        events.push({ type: 'summarised', summary: 'The gist.', throughTurn: `turn-${at - 10}` });
    }
    const file = new ChatFile(path.join(this.home.data, 'chats', store), (text) => text);
    for (const event of events) file.append(event, events);
    return { id: file.id, title };
  }

  /** Throws unless the job was really done. */
  async time(front: Front, job: Job): Promise<number | undefined> {
    this.playing = undefined;
    for (const [name, text] of Object.entries(EDITED))
      if (job.text.includes(name)) writeFileSync(path.join(this.folder, name), text);
    const timed = await front.prepare(job);
    if (!timed) return undefined;
    const playing = (this.playing = { job, ending: job.shows ?? `Finished${++this.count}x`, done: !!job.shows });
    const ms = await timed(playing.ending);
    if (!playing.done) throw new Error(`The model never saw "${job.evidence}".`);
    return ms;
  }

  private reply({ messages, format }: Request): Reply {
    const last = messages.at(-1);
    if (!this.playing) return `Heard: ${last?.content.split('\n')[0]}`;
    const { job, ending } = this.playing;
    if (job.call && last?.role === 'user') return { calls: [job.call] };
    const seen = job.call ? (last?.content ?? '') : JSON.stringify(messages);
    this.playing.done = seen.includes(job.evidence ?? '') && !seen.includes('did not allow');
    if (format) return JSON.stringify({ sentences: ['One.', 'Two.', ending], keyPoints: [] });
    return { content: `${job.answer ?? 'It is so. '}${ending}`.match(TOKEN) ?? [] };
  }
}
