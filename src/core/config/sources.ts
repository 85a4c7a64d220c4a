import { readdir } from 'node:fs/promises';
import { homedir } from 'node:os';
import path from 'node:path';
import type { Field } from './field.ts';
import { reallyInside } from './paths.ts';
import type { Origin } from './types.ts';

export interface ConfigSources {
  /** The workspace. */
  folders: string[];
  /** Whether to look for config in `folders`; true unless told. */
  searchFolders?: boolean;
  /** The user's own, for every workspace. They may be missing. */
  userFiles?: string[];
  /** Named by the user for this run. They must exist. */
  explicitFiles?: string[];
  /** Found, not named: the `.code-workspace`, the terminal's `config.json`. They may be missing. */
  workspaceFiles?: string[];
  env?: NodeJS.ProcessEnv;
}

export interface Source {
  file: string;
  /** A `folder` file belongs to one folder, a `workspace` file to all of them. */
  kind: 'explicit' | 'folder' | 'workspace' | 'user';
  folder: string;
  /** Set where there may be many files. */
  maxMegabytes?: number;
  /** Set on the first file past a folder's limit, which is reported instead of read. */
  overCount?: number;
}

const FOLDER_FILES = [
  '.vscode/mcp.json',
  '.mcp.json',
  'mcp.json',
  '.cursor/mcp.json',
  '.roo/mcp.json',
  '.gemini/settings.json',
  '.vscode/settings.json',
];
export const CONTINUE_FOLDER = '.continue/mcpServers';
const MAX_CONTINUE_FILES = 100;

export function scopeOf({ kind }: Source): Origin['scope'] {
  return kind === 'folder' || kind === 'workspace' ? 'workspace' : 'user';
}

export function originOf(source: Source, field: Field): Origin {
  return { file: source.file, line: field.line, scope: scopeOf(source), folder: source.folder };
}

/** Continue keeps a file for each server. */
export async function continueFiles(folder: string): Promise<string[]> {
  const directory = path.join(folder, CONTINUE_FOLDER);
  const names = await reallyInside(directory, [folder])
    .then((inside) => (inside ? readdir(directory) : []))
    .catch(() => []);
  return names
    .filter((name) => /^\P{C}+\.(json|ya?ml)$/iu.test(name))
    .sort()
    .map((name) => path.join(directory, name));
}

async function sourcesIn(folder: string): Promise<Source[]> {
  const sourceOf = (file: string): Source => ({ file, kind: 'folder', folder });
  const blocks = await continueFiles(folder);
  const maxMegabytes = 0.05;
  return [
    ...FOLDER_FILES.map((name) => sourceOf(path.join(folder, name))),
    ...blocks.slice(0, MAX_CONTINUE_FILES).map((file) => ({ ...sourceOf(file), maxMegabytes })),
    ...blocks
      .slice(MAX_CONTINUE_FILES, MAX_CONTINUE_FILES + 1)
      .map((file) => ({ ...sourceOf(file), overCount: MAX_CONTINUE_FILES })),
  ];
}

/** Each file once, the one that wins a name first. */
export async function listSources(sources: ConfigSources): Promise<Source[]> {
  const { folders, searchFolders = true } = sources;
  const named = (kind: Source['kind'], files: string[] = []): Source[] =>
    files.map((written) => {
      const file = path.resolve(written);
      return { file, kind, folder: folders[0] ?? (kind === 'user' ? homedir() : path.dirname(file)) };
    });
  const all = [
    ...named('explicit', sources.explicitFiles),
    ...(searchFolders ? await Promise.all(folders.map(sourcesIn)) : []).flat(),
    ...named('workspace', sources.workspaceFiles),
    ...named('user', sources.userFiles),
  ];
  return all.filter((source, index) => all.findIndex(({ file }) => file === source.file) === index);
}
