import { writeFileSync } from 'node:fs';
import path from 'node:path';
import type { Host } from '../../src/core/host.ts';
import type { Settings } from '../../src/core/settings.ts';
import type { Approve } from '../../src/core/tools/approval.ts';
import type { JsonObject } from '../../src/protocol/tools.ts';
import { answerOf } from '../../src/protocol/transcript.ts';
import { scratch } from '../../test/support/scratch.ts';
import { environmentWith, SQLITE_SERVER } from '../../test/support/python.ts';
import { runPlainLoop } from '../plain-loop.ts';
import { listingServer, makeHost, npmServer, type Servers } from '../rig.ts';
import type { ServerName, Task, TaskSet } from './task.ts';

export type Arm = 'pannier' | 'plain';

export interface Verdict {
  right: boolean;
  question: string;
  /** For reading the failures. */
  transcript: unknown;
}

/** A model may make up an address, and an evaluation has no business on the web. */
export const allowAllButFetch: Approve = async ({ call }) => (call.name === 'fetch_url' ? 'deny' : 'once');

const python = await environmentWith(...SQLITE_SERVER);

const REAL: Record<ServerName, { tools: number; entry(folder: string): JsonObject }> = {
  filesystem: { tools: 14, entry: (folder) => npmServer('filesystem', folder) },
  memory: {
    tools: 9,
    entry: (folder) => ({ ...npmServer('memory'), env: { MEMORY_FILE_PATH: path.join(folder, '.graph') } }),
  },
  sqlite: {
    tools: 6,
    entry: () => ({
      command: path.join(python, 'mcp-server-sqlite'),
      args: ['--db-path', path.join(scratch(), 'shop.db')],
    }),
  },
  calculator: {
    tools: 6,
    entry: () => ({ command: process.execPath, args: [path.resolve('examples/sample-server.mjs')] }),
  },
};

/** The task's own server is real. The catalogs' tools make up the count, and are only listed. */
export async function runTask(
  [server, question, check]: Task,
  { files, graph, database }: TaskSet,
  arm: Arm,
  toolCount: number,
  catalogs: Record<string, unknown[]>,
  settings: Settings,
): Promise<Verdict> {
  const folder = scratch(files);
  if (server === 'memory') {
    writeFileSync(
      path.join(folder, '.graph'),
      graph.map((entity) => JSON.stringify({ type: 'entity', ...entity })).join('\n'),
    );
    writeFileSync(path.join(folder, '.gitignore'), '.graph\n');
  }
  const servers: Servers = { [server]: REAL[server].entry(folder) };
  let missing = toolCount - REAL[server].tools;
  for (const [name, tools] of Object.entries(catalogs)) {
    if (name === server || missing <= 0) continue;
    // This one can add, so it has to do so for real. Its one tool that reaches the network stays out.
    const real = name === 'everything' && missing >= tools.length;
    servers[name] = real
      ? { ...npmServer(name), excludeTools: ['gzip-file-as-resource'] }
      : listingServer(tools.slice(0, missing));
    missing -= tools.length;
  }
  const host = makeHost(folder, servers, settings);
  try {
    await host.config();
    await host.servers.startAll();
    if (server === 'sqlite') for (const sql of database) await query(host, sql);
    const { transcript, ...outcome } = await (arm === 'plain' ? askPlain : askPannier)(host, question);
    return {
      right: await check({ ...outcome, folder, query: (sql) => query(host, sql) }),
      question,
      transcript,
    };
  } finally {
    await host.dispose();
  }
}

type Asked = Promise<{ answer: string; calls: string[]; transcript: unknown }>;

async function askPlain(host: Host, question: string): Asked {
  const run = await runPlainLoop(host, question);
  return { answer: run.answer, calls: run.calls.map(({ name }) => name), transcript: run };
}

async function askPannier(host: Host, text: string): Asked {
  const turn = await host.newChat([]).send({ text }, { approve: allowAllButFetch });
  const calls = turn.parts.flatMap((part) => (part.kind === 'call' && part.state === 'ok' ? part.call.name : []));
  return { answer: turn.outcome === 'answered' ? answerOf(turn) : '', calls, transcript: turn };
}

async function query(host: Host, sql: string): Promise<string> {
  const name = { SELECT: 'read_query', CREATE: 'create_table' }[sql.slice(0, 6)] ?? 'write_query';
  const tool = (await host.servers.listTools({ start: true }))
    .flatMap(({ tools }) => tools)
    .find((one) => one.name === name);
  if (!tool) throw new Error('The SQLite server did not start.');
  return (
    await host.servers.callTool(tool, { query: sql }, { signal: new AbortController().signal, onProgress: () => {} })
  ).text;
}
