import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { findHome } from '../../../src/core/config/home.ts';
import { loadConfig } from '../../../src/core/config/load.ts';
import { Marks } from '../../../src/core/config/marks.ts';
import { fileSecretStore, Redactor } from '../../../src/core/config/secrets.ts';
import { Supervisor } from '../../../src/core/mcp/supervisor.ts';
import type { SupervisorOptions } from '../../../src/core/mcp/types.ts';
import { ProblemError, type Problem } from '../../../src/protocol/problem.ts';
import { scratch } from '../scratch.ts';

interface Setup extends Partial<Pick<SupervisorOptions, 'prompts' | 'roots' | 'sample'>> {
  /** Holds the config and the home; give the same one again to play a later run. */
  folder?: string;
  /** Config from a workspace needs trust. */
  fromWorkspace?: boolean;
  env?: NodeJS.ProcessEnv;
}

const cleanups: (() => unknown)[] = [];

export function cleanUpLater(cleanup: () => unknown): void {
  cleanups.push(cleanup);
}

export async function cleanUp(): Promise<void> {
  for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
}

/** A real Supervisor on a real mcp.json with these entries. */
export async function supervise(entries: Record<string, object>, setup: Setup = {}) {
  const { folder = scratch(), fromWorkspace, env = process.env, ...rest } = setup;
  const home = findHome({ PANNIER_HOME: path.join(folder, 'home') });
  const logs: string[] = [];
  const supervisor = new Supervisor({
    home,
    variables: { folders: [folder], env, secrets: fileSecretStore(home), redactor: new Redactor() },
    trust: new Marks(path.join(home.data, 'trust')),
    switches: new Marks(path.join(home.data, 'switches')),
    log: (source, line) => logs.push(`${source}: ${line}`),
    prompts: {},
    roots: () => [],
    ...rest,
  });
  cleanUpLater(() => supervisor.dispose());

  async function configure(mcpServers: Record<string, object>) {
    const file = path.join(folder, 'mcp.json');
    writeFileSync(file, JSON.stringify({ mcpServers }, null, 2));
    const sources = fromWorkspace ? {} : { searchFolders: false, explicitFiles: [file] };
    const { servers, problems } = await loadConfig({ folders: [folder], env, ...sources });
    assert.deepEqual(problems, []);
    await supervisor.configure(servers);
  }
  await configure(entries);

  const status = (id?: string) => supervisor.statuses().find((one) => !id || one.id === id)!;
  const tools = async () => (await supervisor.listTools({ start: true })).flatMap((server) => server.tools);
  async function call(name: string, args = {}, options: { signal?: AbortSignal; progress?: string[] } = {}) {
    const tool = (await tools()).find((one) => one.name === name);
    assert.ok(tool, `No tool ${name}: ${JSON.stringify(status().state)}`);
    const { signal = new AbortController().signal, progress = [] } = options;
    return supervisor.callTool(tool, args, { signal, onProgress: (message) => progress.push(message) });
  }
  function problem(id?: string): Problem {
    const { state } = status(id);
    assert.ok(state.kind === 'failed', `It is ${state.kind}`);
    return state.problem;
  }
  return { supervisor, folder, home, logs, configure, status, problem, tools, call };
}

export async function problemOf(work: Promise<unknown>): Promise<Problem> {
  const error = await work.then(() => 'It did not fail').catch((thrown) => thrown);
  assert.ok(error instanceof ProblemError, String(error));
  return error.problem;
}
