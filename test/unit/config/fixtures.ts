import assert from 'node:assert/strict';
import path from 'node:path';
import { type ConfigSources, loadConfig } from '../../../src/core/config/load.ts';
import { Redactor } from '../../../src/core/config/secrets.ts';
import type { SecretStore } from '../../../src/core/config/types.ts';
import { resolveTransport, type VariableContext } from '../../../src/core/config/variables.ts';
import { scratch } from '../../support/scratch.ts';

type Files = Record<string, string | Uint8Array | object>;

/** A folder of files; objects are written as JSON. */
export function folderOf(files: Files) {
  const text = (content: Files[string]) =>
    typeof content === 'string' || content instanceof Uint8Array ? content : JSON.stringify(content, null, 2);
  return scratch(Object.fromEntries(Object.entries(files).map(([name, content]) => [name, text(content)])));
}

export async function open(files: Files, more: Partial<ConfigSources> = {}) {
  const folder = folderOf(files);
  const sources = { folders: [folder], workspaceFiles: [path.join(folder, 'config.json')], env: {}, ...more };
  return { folder, sources, ...(await loadConfig(sources)) };
}

/** One sound server, from a workspace's mcp.json. */
export async function serverOf(entry: object, { inputs = [] as object[], files = {} as Files } = {}) {
  const { servers, problems } = await open({ 'mcp.json': { servers: { s: entry }, inputs }, ...files });
  assert.deepEqual(problems, []);
  return servers[0]!;
}

export function memoryStore(): SecretStore {
  const values = new Map<string, string>();
  return {
    get: async (key) => values.get(key),
    store: async (key, value) => void values.set(key, value),
    delete: async (key) => void values.delete(key),
  };
}

export function resolve(server: any, context: Partial<VariableContext> = {}): Promise<any> {
  const defaults = { folders: [server.origin.folder], env: {}, secrets: memoryStore(), redactor: new Redactor() };
  return resolveTransport(server, { ...defaults, ...context });
}

export const failsWith = (code: string) => (error: any) => (assert.equal(error.problem?.code, code), true);

/** Making a link needs a privilege on Windows. */
export const withLinks = process.platform === 'win32' ? it.skip : it;
