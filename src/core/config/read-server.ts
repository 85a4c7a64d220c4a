import path from 'node:path';
import { isObject } from '../../protocol/tools.ts';
import { pinEnvFile, pinSecretFiles } from './env-files.ts';
import type { Field } from './field.ts';
import { fingerprint } from './fingerprint.ts';
import { readInputs } from './inputs.ts';
import { placeholdersIn, type Surroundings } from './placeholders.ts';
import { printable, quoted } from './printable.ts';
import { readTransport } from './read-transport.ts';
import { originOf, type Source } from './sources.ts';
import type { ServerConfig, Transport } from './types.ts';

const MAX_NAME_LENGTH = 100;
const MAX_TIMEOUT_MS = 2 ** 31 - 1;
const GEMINI_FILE = /[\\/]\.gemini[\\/]/;

/** Hosts disagree on the unit of `timeout`: the largest value that a file means in seconds. */
const SECONDS_UP_TO: [RegExp, number][] = [
  [/mcp_settings\.json$|[\\/]\.roo[\\/]/, Infinity],
  [GEMINI_FILE, 0],
  // Claude Code's milliseconds, in files that people also paste other hosts' entries into.
  [/[\\/]\.(mcp|claude)\.json$/, 999],
];

export interface ServerEntry {
  name: string;
  field: Field;
  /** The `inputs` beside it. */
  inputs: Field;
  profile?: string;
}

export function checkName(name: string, field: Field): void {
  if (name.trim() && name.length <= MAX_NAME_LENGTH && !/[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/u.test(name)) return;
  field.fail(
    `${quoted(name)} cannot be used as a name.`,
    `Give it a "name" of 1 to ${MAX_NAME_LENGTH} visible characters.`,
  );
}

export function readDescription(field: Field): string | undefined {
  const text = field.get('description').optionalText();
  return text && printable(text.replace(/\s+/g, ' ').trim());
}

function isDisabled(field: Field): boolean {
  return field.get('disabled').flag() === true || field.get('enabled').flag() === false;
}

function readTimeout(field: Field, file: string): number | undefined {
  const timeout = field.get('timeout').number(0, MAX_TIMEOUT_MS);
  if (!timeout) return undefined;
  const secondsUpTo = SECONDS_UP_TO.find(([files]) => files.test(file))?.[1] ?? 3600;
  return Math.min(timeout <= secondsUpTo ? timeout * 1000 : timeout, MAX_TIMEOUT_MS);
}

/** `autoApprove`, `alwaysAllow` and `trust` are left unread: a config grants no approval. */
function readFilters(field: Field): Pick<ServerConfig, 'includeTools' | 'excludeTools'> {
  const allowed = field.get('allowedTools').texts();
  // To mcphost an empty list is no filter.
  const included = field.get('includeTools', 'tools').texts() ?? (allowed?.length ? allowed : undefined);
  const excluded = ['excludeTools', 'excludedTools', 'disabledTools'].flatMap((key) => field.get(key).texts() ?? []);
  return {
    includeTools: included?.includes('*') ? undefined : included,
    excludeTools: excluded.length > 0 ? excluded : undefined,
  };
}

/** Gemini alone takes `$NAME` for a variable. */
function braceVariables(transport: Transport): Transport {
  return JSON.parse(JSON.stringify(transport), (_key, value: unknown) =>
    typeof value === 'string' ? value.replace(/\$([A-Za-z_]\w*)/g, '${$1}') : value,
  );
}

function dependsOnFolder(transport: Transport): boolean {
  if (placeholdersIn(transport).some(({ kind }) => kind === 'path' || kind === 'editor')) return true;
  return transport.type === 'stdio' && !transport.cwd.startsWith('~') && !path.isAbsolute(transport.cwd);
}

export async function readServer(
  entry: ServerEntry,
  source: Source,
  surroundings: Surroundings,
): Promise<ServerConfig> {
  const { name, field, profile } = entry;
  if (field.get('uses').present) {
    field.fail("This server is a block from Continue's hub.", 'Write its command or URL here.', 'config-unsupported');
  }
  if (!isObject(field.value)) field.expected('an object', 'Write it as { "command": "..." } or { "url": "..." }.');
  checkName(name, field);
  field.checkSize();
  const origin = originOf(source, field);
  const everywhere = source.kind === 'user';
  // These start unasked in any repository, where `npx` or `python -m` would prefer the repository's own code.
  const written = readTransport(field, everywhere ? '~' : '.');
  const transport = GEMINI_FILE.test(source.file) ? braceVariables(written) : written;
  const isStdio = transport.type === 'stdio';
  const envFileField = field.get('envFile');
  const launch = {
    transport,
    inputs: readInputs(transport, entry.inputs),
    envFile: isStdio && envFileField.optionalText() ? await pinEnvFile(envFileField, origin, surroundings) : undefined,
    secretFiles: everywhere ? [] : await pinSecretFiles(transport, origin.folder, surroundings.folders),
    wantsSandbox: isStdio && (field.get('sandboxEnabled').flag() ?? isObject(field.get('sandbox').value)),
  };
  if (launch.wantsSandbox || (everywhere && launch.envFile?.values)) origin.scope = 'workspace';
  const folder = dependsOnFolder(transport) && origin.folder;
  return {
    id: name,
    name,
    description: readDescription(field),
    origin,
    profile,
    ...launch,
    disabled: isDisabled(field),
    ...readFilters(field),
    timeoutMs: readTimeout(field, source.file),
    fingerprint: fingerprint([source.file, folder, profile, name, launch]),
  };
}
