import { realpath } from 'node:fs/promises';
import { homedir } from 'node:os';
import path from 'node:path';
import { fail } from '../../protocol/problem.ts';
import { findEnvFile, readEnvFile } from './dotenv.ts';
import type { Field } from './field.ts';
import { expandTilde, isInside, reallyInside } from './paths.ts';
import { knownValue, placeholdersIn, splitPlaceholders, type Surroundings } from './placeholders.ts';
import { printable, quoted } from './printable.ts';
import type { EnvFile, Origin, ServerConfig, Transport } from './types.ts';

/**
 * An env file decides what runs as much as the command does (NODE_OPTIONS, PATH), so one in the workspace is read
 * now, to be shown and fingerprinted. One outside is not touched until the user has agreed.
 */
async function pin(file: string, folders: string[]): Promise<EnvFile> {
  const real = isInside(file, folders) && (await realpath(file).catch(() => undefined));
  if (!real) return { path: file };
  return (await reallyInside(real, folders)) ? { path: file, values: await readEnvFile(real) } : { path: real };
}

export function pinEnvFile(field: Field, origin: Origin, surroundings: Surroundings): Promise<EnvFile> {
  const parts = splitPlaceholders(expandTilde(field.text())).map((part) => {
    const value = typeof part === 'string' ? part : knownValue(part, origin, surroundings);
    return value ?? field.fail('"envFile" cannot depend on an input or on the editor.', 'Write its path.');
  });
  return pin(path.resolve(origin.folder, parts.join('')), surroundings.folders);
}

/** Continue looks for `${{ secrets.X }}` in the workspace first. */
export async function pinSecretFiles(transport: Transport, folder: string, folders: string[]): Promise<EnvFile[]> {
  const names = new Set(placeholdersIn(transport).flatMap(({ kind, name }) => (kind === 'secret' ? [name] : [])));
  if (names.size === 0) return [];
  const files = await Promise.all(['.env', '.continue/.env'].map((name) => pin(path.join(folder, name), folders)));
  return files.flatMap((file) => {
    const used = Object.entries(file.values ?? {}).filter(([name]) => names.has(name));
    return used.length > 0 ? [{ path: file.path, values: Object.fromEntries(used) }] : [];
  });
}

export async function envFileValues(
  { envFile, origin }: ServerConfig,
  folders: string[],
): Promise<Record<string, string>> {
  if (!envFile || envFile.values) return envFile?.values ?? {};
  const place = { file: origin.file, line: origin.line };
  const shown = printable(envFile.path);
  const values = await findEnvFile(envFile.path);
  if (!values)
    fail('env-file-missing', `The env file ${shown} does not exist.`, 'Create it, or remove "envFile".', place);
  if (await reallyInside(envFile.path, folders)) {
    const remedy = 'Name it by its path in the workspace, and load the config again.';
    fail('env-file-unseen', `The env file ${shown} was not in the workspace when the config was read.`, remedy, place);
  }
  return values;
}

export async function secretValue(name: string, server: ServerConfig, env: NodeJS.ProcessEnv): Promise<string> {
  const pinned = (server.secretFiles ?? []).map(({ values = {} }) => values);
  const stores = [...pinned, await readEnvFile(path.join(homedir(), '.continue', '.env')), env];
  const value = stores.find((store) => Object.hasOwn(store, name))?.[name];
  if (value !== undefined) return value;
  const { file, line } = server.origin;
  const remedy = "Put it in the workspace's .env or in ~/.continue/.env, or set it in the environment.";
  fail('variable-unset', `The secret ${quoted(name)} is not set.`, remedy, { file, line });
}
