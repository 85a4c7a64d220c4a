import { access, constants, stat } from 'node:fs/promises';
import path from 'node:path';
import { fail } from '../../protocol/problem.ts';
import type { StdioTransport } from '../config/types.ts';
import { loginPath } from './login-path.ts';
import { STARTED_BY_PANNIER } from './types.ts';

const INSTALLED_WITH: Record<string, string> = {
  node: 'Node.js',
  npx: 'Node.js',
  uv: 'uv',
  uvx: 'uv',
  docker: 'Docker',
  python: 'Python',
  python3: 'Python',
};

/** The host's environment with the entry's laid over it. Names have no case on Windows. */
function mergeEnvironment(
  host: NodeJS.ProcessEnv,
  entry: StdioTransport['env'],
  windows: boolean,
): Record<string, string> {
  const env: Record<string, string> = {};
  // Inherited from VS Code, ELECTRON_RUN_AS_NODE would break any Electron program that a server opens.
  const layers = [host, { ELECTRON_RUN_AS_NODE: null }, entry, { [STARTED_BY_PANNIER]: '1' }];
  for (const [name, value] of layers.flatMap((layer) => Object.entries(layer))) {
    const key = windows ? name.toUpperCase() : name;
    if (typeof value === 'string') env[key] = value;
    else Reflect.deleteProperty(env, key);
  }
  return env;
}

async function firstProgram(files: string[]): Promise<string | undefined> {
  for (const file of files) {
    // On Windows, `stat` fails for a program from the Store, such as its Python, though that runs.
    const runs = await access(file, constants.X_OK).then(
      async () => (await stat(file).catch(() => undefined))?.isFile() ?? true,
      () => false,
    );
    if (runs) return file;
  }
  return undefined;
}

/** Finds the program as the user's terminal would, but never by chance in the folder that it runs in. */
export async function resolveCommand(
  { command, cwd, env: entryEnv }: StdioTransport,
  hostEnv: NodeJS.ProcessEnv,
  platform = process.platform,
): Promise<{ file: string; env: Record<string, string> }> {
  // `spawn` would blame the command for this.
  if (!(await stat(cwd).catch(() => undefined))?.isDirectory()) {
    fail('folder-not-found', `The folder "${cwd}" does not exist.`, 'Create it, or correct "cwd" in the config.');
  }
  const windows = platform === 'win32';
  const env = mergeEnvironment(hostEnv, entryEnv, windows);
  const split = (list = ''): string[] => list.split(path.delimiter).map((entry) => entry.replace(/^"(.*)"$/, '$1'));
  const endings = windows && (env.PATHEXT ?? '.COM;.EXE;.BAT;.CMD').toLowerCase().split(';');
  const names =
    endings && !endings.includes(path.extname(command).toLowerCase())
      ? endings.map((ending) => command + ending)
      : [command];
  const search = (folders: string[]): Promise<string | undefined> =>
    firstProgram(folders.flatMap((folder) => names.map((name) => path.resolve(folder, name))));

  const hostPath = mergeEnvironment(hostEnv, {}, windows).PATH;
  const entryFolders = env.PATH === hostPath ? [] : split(env.PATH).filter(Boolean);
  const folders = [...entryFolders.map((folder) => path.resolve(cwd, folder)), ...split(hostPath)].filter(
    path.isAbsolute,
  );
  const isPath = path.basename(command) !== command;
  let file = await search(isPath ? [cwd] : folders);
  if (!file && !isPath && !windows) {
    folders.unshift(...split(await loginPath(hostEnv)).filter(path.isAbsolute));
    file = await search(folders);
  }
  if (!file && command === 'node') file = process.execPath;
  if (!file) return isPath ? notAProgram(path.resolve(cwd, command)) : notOnPath(command, [...new Set(folders)]);

  // A script such as npx looks for its interpreter on the PATH, and that usually lies beside it.
  env.PATH = [...new Set([...folders, path.dirname(file)])].join(path.delimiter);
  if (windows) env.NoDefaultCurrentDirectoryInExePath = '1';
  if (file === process.execPath && process.versions.electron) env.ELECTRON_RUN_AS_NODE = '1';
  return { file, env };
}

async function notAProgram(file: string): Promise<never> {
  if (await stat(file).catch(() => undefined)) {
    const remedy = 'Make it executable, or name its interpreter in "command" and the file in "args".';
    fail('command-not-executable', `"${file}" is not a program that can be run.`, remedy);
  }
  fail('command-not-found', `The command "${file}" was not found.`, remedyFor(file));
}

function notOnPath(command: string, folders: string[]): never {
  const detail = `Looked in:\n${folders.join('\n')}`;
  fail('command-not-found', `The command "${command}" was not found.`, remedyFor(command), { detail });
}

function remedyFor(command: string): string {
  return /\s/.test(path.basename(command))
    ? 'Put the program alone in "command", and the rest in "args".'
    : `Install ${INSTALLED_WITH[command] ?? 'it'}, or give the program's full path in "command".`;
}
