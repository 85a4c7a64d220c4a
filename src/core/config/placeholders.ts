import { homedir } from 'node:os';
import path from 'node:path';
import { fail } from '../../protocol/problem.ts';
import { quoted } from './printable.ts';
import type { Origin, Transport } from './types.ts';

/** A variable in any host's syntax. */
export type Placeholder = { written: string; name: string } & (
  | { kind: 'env'; fallback?: string; whenUnset: 'empty' | 'literal' | 'error' }
  | { kind: 'path' | 'editor'; argument?: string }
  | { kind: 'input' | 'secret' }
);

/** What is known without asking anyone. */
export interface Surroundings {
  folders: string[];
  env: NodeJS.ProcessEnv;
}

const PLACEHOLDER = /(\$\{\{[^${}]*\}\}|\$\{[^${}]*\})/;
const PATH = /^(workspace(Folder|FolderBasename|Root|RootFolderName)|userHome|cwd|pathSeparator|\/)$/;
const FILE = /^file(Basename(NoExtension)?|Dirname(Basename)?|Extname|WorkspaceFolder(Basename)?)?$/;
const EDITOR = /^(relativeFile(Dirname)?|lineNumber|columnNumber|selectedText|execPath|execInstallFolder)$/;

function recognise(written: string): Placeholder | undefined {
  const secret = /^\$\{\{\s*(?:secrets|inputs)\.([\w./-]+)\s*\}\}$/.exec(written)?.[1];
  if (secret) return { written, kind: 'secret', name: secret };
  const body = written.slice(2, -1);
  if (PATH.test(body)) return { written, kind: 'path', name: body };
  if (FILE.test(body) || EDITOR.test(body)) return { written, kind: 'editor', name: body };

  const [, prefix, variable, fallback] = /^(env:\/\/|env:)?([A-Za-z_][\w()]*)(?::-(.*))?$/s.exec(body) ?? [];
  if (variable) {
    const whenUnset = prefix === 'env://' ? 'error' : prefix ? 'empty' : 'literal';
    return { written, kind: 'env', name: variable, fallback, whenUnset };
  }
  const [, name = '', argument = ''] = /^(\w+):(.+)$/s.exec(body) ?? [];
  if (name === 'input') return { written, kind: 'input', name: argument };
  if (name === 'env') return { written, kind: 'env', name: argument, whenUnset: 'empty' };
  if (/^workspaceFolder(Basename)?$/.test(name)) return { written, kind: 'path', name, argument };
  if (/^(config|command|extensionInstallFolder)$/.test(name)) return { written, kind: 'editor', name, argument };
  return undefined;
}

/** Text and variables, in order. What no host would take for a variable is text. */
export function splitPlaceholders(text: string): (string | Placeholder)[] {
  return text.split(PLACEHOLDER).map((part, index) => (index % 2 === 1 && recognise(part)) || part);
}

function textsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(textsIn) : [];
}

export function placeholdersIn(value: Transport | string): Placeholder[] {
  return textsIn(value).flatMap((text) => splitPlaceholders(text).filter((part) => typeof part !== 'string'));
}

function pathValue(name: string, argument: string | undefined, origin: Origin, folders: string[]): string {
  if (name === 'userHome') return homedir();
  if (name === 'pathSeparator' || name === '/') return path.sep;
  const place = { file: origin.file, line: origin.line };
  // Falling back to the home folder would hand all of it to a server that was meant to see one project.
  if (folders.length === 0 && origin.folder === homedir()) {
    fail('variable-unset', `This server needs \${${name}}, and no folder is open.`, 'Open a folder.', place);
  }
  const folder = argument ? folders.find((other) => path.basename(other) === argument) : origin.folder;
  if (folder === undefined) {
    const message = `The workspace has no folder called ${quoted(argument ?? '')}.`;
    fail('variable-unset', message, 'Add the folder, or correct the name.', place);
  }
  return /name$/i.test(name) ? path.basename(folder) : folder;
}

/** The value of a path or an environment variable; undefined for the kinds that have to be asked for. */
export function knownValue(
  placeholder: Placeholder,
  origin: Origin,
  { folders, env }: Surroundings,
): string | undefined {
  if (placeholder.kind === 'path') return pathValue(placeholder.name, placeholder.argument, origin, folders);
  if (placeholder.kind !== 'env') return undefined;
  const { name, fallback, whenUnset, written } = placeholder;
  const value = Object.hasOwn(env, name) ? env[name] : undefined;
  if (fallback !== undefined) return value || fallback;
  if (value === undefined && whenUnset === 'error') {
    const remedy = `Set it, or give a default as in \${env://${name}:-default}.`;
    fail('variable-unset', `The environment variable ${name} is not set.`, remedy, {
      file: origin.file,
      line: origin.line,
    });
  }
  return value ?? (whenUnset === 'empty' ? '' : written);
}
