// `npx tsx bench/load.ts`: the host's own time and memory at a usual size and at ten times that, on a scripted Ollama.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { scratch } from '../test/support/scratch.ts';
import { startScriptedOllama, type Reply } from '../test/support/scripted-ollama.ts';
import { listingServer, makeHost } from './rig.ts';

const [job, sizeText] = process.argv.slice(2);
const size = Number(sizeText);

interface Result {
  timings: Record<string, number>;
  /** Of another process than this one. */
  peakKb?: number;
}

async function time(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

/** 0 where there is no /proc to ask. */
function peakOf(pid: number | null): number {
  const file = `/proc/${pid}/status`;
  return existsSync(file) ? Number(/VmHWM:\s*(\d+)/.exec(readFileSync(file, 'utf8'))?.[1]) : 0;
}

function script({ messages }: { messages: { role: string; content: string }[] }): Reply {
  ollama.requests.length = ollama.headers.length = 0;
  const last = messages.at(-1);
  return last?.role === 'user' && last.content.includes('Read a.txt')
    ? { calls: [{ name: 'read_file', arguments: { path: 'a.txt' } }] }
    : 'It is a list of words. '.repeat(8);
}

const ollama = await startScriptedOllama(script);
const folder = scratch({ 'a.txt': 'some words\n'.repeat(100) });
const settings = { ollamaUrl: ollama.url };

const JOBS: Record<string, { sizes: number[]; run(): Promise<Result> }> = {
  'servers of 40 tools': {
    sizes: [5, 50],
    async run() {
      const tool = (id: string): object => ({
        name: `get_${id}`,
        description: `Gets the ${id} record by its key.`,
        inputSchema: { type: 'object', properties: { key: { type: 'string' } } },
      });
      const servers = Array.from({ length: size }, (_, server) => [
        `s${server}`,
        listingServer(Array.from({ length: 40 }, (_, at) => tool(`thing${server}x${at}`))),
      ]);
      const host = makeHost(folder, Object.fromEntries(servers), settings, scratch());
      const ask = (): Promise<unknown> => host.newChat().send({ text: 'Get the thing3x7 record' });
      const timings = {
        connect: await time(() => host.config().then(() => host.servers.startAll())),
        'first turn': await time(ask),
        'next turn': await time(ask),
      };
      return { timings: { ...timings, close: await time(() => host.dispose()) } };
    },
  },
  turns: {
    sizes: [100, 1000],
    async run() {
      const host = makeHost(folder, {}, settings, scratch());
      const chat = host.newChat();
      const ask = (): Promise<unknown> => chat.send({ text: 'Read a.txt' });
      const all = await time(async () => {
        for (let turn = 0; turn < size; turn++) await ask();
      });
      return { timings: { all, 'one more': await time(ask), reopen: await time(() => host.openChat(chat.id)) } };
    },
  },
  'queries at once to serve': {
    sizes: [20, 200],
    async run() {
      const env = { PANNIER_HOME: scratch(), OLLAMA_HOST: ollama.url };
      const transport = new StdioClientTransport({
        command: process.execPath,
        args: [path.resolve('dist/cli.js'), 'serve'],
        env,
        cwd: folder,
        stderr: 'ignore',
      });
      const client = new Client({ name: 'load', version: '1' });
      const handshake = await time(() => client.connect(transport));
      const query = async (): Promise<void> => {
        if ((await client.callTool({ name: 'query_model', arguments: { prompt: 'Say something' } })).isError)
          throw new Error('A query failed.');
      };
      const all = await time(() => Promise.all(Array.from({ length: size }, query)));
      const peakKb = peakOf(transport.pid);
      await client.close();
      return { timings: { handshake, all }, peakKb };
    },
  },
};

const chosen = JOBS[job ?? ''];
if (chosen) {
  const { timings, peakKb = process.resourceUsage().maxRSS } = await chosen.run();
  const times = Object.entries(timings).map(([what, ms]) => `${what} ${Math.round(ms)} ms`);
  console.log(`| ${size} ${job} | ${times.join(', ')} | ${peakKb ? `${Math.round(peakKb / 1024)} MB` : '-'} |`);
} else {
  // A process each, so that one job's memory is not another's.
  for (const [name, { sizes }] of Object.entries(JOBS)) {
    for (const each of sizes)
      execFileSync(process.execPath, [...process.execArgv, process.argv[1] ?? '', name, String(each)], {
        stdio: 'inherit',
      });
  }
}
process.exit();
