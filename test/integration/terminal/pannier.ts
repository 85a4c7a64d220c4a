import assert from 'node:assert/strict';
import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { scratch, until } from '../../support/scratch.ts';
import { startScriptedOllama } from '../../support/scripted-ollama.ts';

export const CLI = path.resolve('dist/cli.js');
export const SAMPLE = { command: process.execPath, args: [path.resolve('examples/sample-server.mjs')] };
export const FILESYSTEM = path.resolve('node_modules/@modelcontextprotocol/server-filesystem/dist/index.js');
export const EVERYTHING = {
  command: process.execPath,
  args: [path.resolve('node_modules/@modelcontextprotocol/server-everything/dist/index.js')],
};
/** Writes its process id to `pid`, outlives its stdin, and has a tool `act` that needs approval. */
export const STUBBORN = {
  command: process.execPath,
  args: [path.resolve('test/integration/terminal/stubborn-server.mjs')],
};

export const call = (name: string, args: object = {}) => ({ calls: [{ name, arguments: args }] });
export const servers = (mcpServers: object) => JSON.stringify({ mcpServers });

const cleanups: (() => unknown)[] = [];
export const later = (cleanup: () => unknown) => void cleanups.unshift(cleanup);
export async function cleanUp() {
  for (const cleanup of cleanups.splice(0)) await cleanup();
}

export function environment(more: Record<string, string>): Record<string, string> {
  const home = scratch();
  const { PATH = '', SystemRoot = '' } = process.env;
  return { PATH, SystemRoot, HOME: home, USERPROFILE: home, PANNIER_HOME: home, TERM: 'xterm', ...more };
}

export function watch(child: ChildProcessWithoutNullStreams) {
  const run = { child, stdout: '', stderr: '', code: undefined as number | undefined };
  child.stdout.setEncoding('utf8').on('data', (text) => (run.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text) => (run.stderr += text));
  child.stdin.on('error', () => undefined);
  later(() => child.kill());
  return Object.assign(run, { ended: once(child, 'close').then(([code]) => Object.assign(run, { code })) });
}

/** A workspace, a home and a scripted Ollama, with the built `pannier` to run in them. */
export async function setUp(files: Record<string, string>, ...scripted: Parameters<typeof startScriptedOllama>) {
  const ollama = await startScriptedOllama(...scripted);
  later(() => ollama.close());
  const cwd = scratch(files);
  const env = environment({ OLLAMA_HOST: ollama.url });
  const start = (...args: string[]) => watch(spawn(process.execPath, [CLI, ...args], { cwd, env }));
  const pipe = (input: string, ...args: string[]) => {
    const run = start(...args);
    run.child.stdin.end(input);
    return run.ended;
  };
  const has = (name: string) => existsSync(path.join(cwd, name));
  const read = (name: string) => readFileSync(path.join(cwd, name), 'utf8');
  const sent = (index = -1) => JSON.stringify(ollama.requests.at(index).messages);
  return { ollama, cwd, env, start, pipe, run: (...args: string[]) => pipe('', ...args), has, read, sent };
}

export async function assertGone(pid: string) {
  assert.ok(Number(pid) > 0);
  await until(() => {
    try {
      return !process.kill(Number(pid), 0);
    } catch {
      return true;
    }
  }, 3000);
}

export function skip(test: Mocha.Context, why: string) {
  console.warn(`SKIPPED: ${why}`);
  test.skip();
}
