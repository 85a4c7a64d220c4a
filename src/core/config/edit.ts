import { mkdir } from 'node:fs/promises';
import path from 'node:path';
import { applyEdits, modify } from 'jsonc-parser';
import { fail, messageOf } from '../../protocol/problem.ts';
import { isObject, type JsonObject } from '../../protocol/tools.ts';
import { decodeConfig, readConfigBytes, refuseLinkOut } from './config-file.ts';
import type { Field, FieldPath } from './field.ts';
import { entriesIn, isOwnConfig, serverLists } from './layout.ts';
import { isYaml, parseConfig } from './parse.ts';
import { quoted } from './printable.ts';
import { checkName } from './read-server.ts';
import { replaceFile } from './replace-file.ts';

const BOM = '\uFEFF';

type Change = [FieldPath, unknown];

function applyChange(text: string, [at, value]: Change): string {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const formattingOptions = { insertSpaces: !indent.startsWith('\t'), tabSize: indent.length };
  // At the end it would come between the last entry and a comment on the same line.
  return applyEdits(text, modify(text, at, value, { formattingOptions, getInsertionIndex: () => 0 }));
}

/** Changes a JSON file in place, and keeps its comments, BOM, line endings and mode. A broken one is left alone. */
async function editConfig(file: string, within: string[] | undefined, plan: (root: Field) => Change[]): Promise<void> {
  if (isYaml(file))
    fail('config-unsupported', 'Pannier does not edit YAML.', 'Edit it yourself, or use a JSON file.', { file });
  if (within) await refuseLinkOut(file, within);
  const bytes = await readConfigBytes(file);
  const text = bytes ? decodeConfig(file, bytes) : '';
  const root = await parseConfig(file, text);
  if (root.present && !isObject(root.value)) root.expected('an object', 'Correct it first.');
  const start = root.present ? text : `${text}${/[^\n]$/.test(text) ? '\n' : ''}{}\n`;
  const edited = plan(root).reduce(applyChange, start);
  try {
    await mkdir(path.dirname(file), { recursive: true, mode: 0o700 });
    const bom = bytes?.toString().startsWith(BOM) ? BOM : '';
    await replaceFile(file, bom + edited, bytes ? undefined : 0o600);
  } catch (error) {
    const more = { file, detail: messageOf(error) };
    fail('write-failed', 'Pannier could not save this file.', 'Check that it is writable and the disk has room.', more);
  }
}

function newListPath(file: string): FieldPath {
  if (file.endsWith('.code-workspace')) return ['settings', 'mcp', 'servers'];
  return /[\\/](\.vscode|User|profiles[\\/][^\\/]+)[\\/]mcp\.json$/.test(file) ? ['servers'] : ['mcpServers'];
}

/** Adds an entry under the key that the file already uses. For a workspace's file, give the `folders` that it must be in. */
export function addServer(file: string, name: string, entry: JsonObject, folders?: string[]): Promise<void> {
  return editConfig(file, folders, (root) => {
    checkName(name, root);
    const lists = serverLists(root, false);
    const taken = lists.flatMap(({ list, inputs }) => entriesIn(list, inputs)).find((other) => other.name === name);
    taken?.field.fail(`There is already a server called ${quoted(name)}.`, 'Choose another name.', 'server-exists');
    const list = lists[0]?.list;
    if (!list) return [[[...newListPath(file), name], entry]];
    if (!list.present) return [[list.path, { [name]: entry }]];
    return [Array.isArray(list.value) ? [[...list.path, -1], { name, ...entry }] : [[...list.path, name], entry]];
  });
}

/** Writes MCP Host's `llmProvider`, and leaves its other settings as they are. */
export function saveProvider(file: string, { model, url }: { model?: string; url?: string }): Promise<void> {
  return editConfig(file, undefined, (root) => {
    const provider = root.get('llmProvider');
    const isForeign = path.basename(file) === 'config.json' && root.members().length > 0 && !isOwnConfig(root);
    if (isForeign && !provider.present) {
      root.fail('This file seems to belong to another program.', 'Name a different one with --config.');
    }
    if (!model && !provider.get('model').present) root.fail('There is no model to save.', 'Name one with --model.');
    const settings = Object.entries({ type: 'ollama', model, url }).filter(([, value]) => value);
    if (provider.members().length === 0) return [[provider.path, Object.fromEntries(settings)]];
    return settings.map(([key, value]) => [provider.get(key).path, value]);
  });
}
