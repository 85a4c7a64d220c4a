// A workspace with MCP servers and a host on it, as the benchmark and the evaluation need them.
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { Host } from '../src/core/host.ts';
import type { Settings } from '../src/core/settings.ts';
import type { JsonObject } from '../src/protocol/tools.ts';
import { scratch } from '../test/support/scratch.ts';
import { fixtureEntry } from '../test/support/servers/fixture.ts';

export type Servers = Record<string, JsonObject>;

export const NOTES_QUESTION = "Read the file notes.txt and summarize what it's about";

export function npmServer(name: string, ...args: string[]): JsonObject {
  return {
    command: process.execPath,
    args: [path.resolve(`node_modules/@modelcontextprotocol/server-${name}/dist/index.js`), ...args],
  };
}

/** A server that lists these tools, and answers each call with its arguments. */
export function listingServer(tools: unknown[]): JsonObject {
  return { ...fixtureEntry({ tools: path.join(scratch({ 'tools.json': JSON.stringify(tools) }), 'tools.json') }) };
}

/** Each catalog's `tools/list`, by server. */
export function readCatalogs(folder: string): Record<string, unknown[]> {
  const files = readdirSync(folder).filter((name) => name.endsWith('.json'));
  const read = (name: string): unknown[] =>
    (JSON.parse(readFileSync(path.join(folder, name), 'utf8')) as { tools: unknown[] }).tools;
  return Object.fromEntries(files.sort().map((name) => [path.basename(name, '.json'), read(name)]));
}

export function writeConfig(servers: Servers): string {
  return path.join(scratch({ 'servers.json': JSON.stringify({ mcpServers: servers }) }), 'servers.json');
}

export function makeHost(
  folder: string,
  servers: Servers,
  settings: Settings,
  cache = path.resolve('.cache/bench'),
): Host {
  const explicitFiles = [writeConfig(servers)];
  return new Host({
    folders: [folder],
    sources: () => ({ folders: [folder], searchFolders: false, explicitFiles }),
    settings: () => settings,
    prompts: {},
    log: () => undefined,
    home: { data: scratch(), cache },
  });
}
