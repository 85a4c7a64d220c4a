import { spawn } from 'node:child_process';
import { homedir } from 'node:os';
import { waitAtMost } from './deadlines.ts';
import { endTree, startTree } from './process-tree.ts';

const SHELL_MS = 5000;

/** The PATH of the user's terminal, which an editor started from the desktop may lack. */
async function askLoginShell(env: NodeJS.ProcessEnv): Promise<string> {
  const { SHELL: shell, HOME: home = homedir() } = env;
  if (!shell) return '';
  const child = startTree((options) =>
    spawn(shell, ['-i', '-l', '-c', 'echo; /usr/bin/env'], {
      ...options,
      env,
      cwd: home,
      stdio: ['ignore', 'pipe', 'ignore'],
    }),
  );
  let output = '';
  child.stdout.setEncoding('utf8').on('data', (text: string) => (output = (output + text).slice(-1e6)));
  await waitAtMost(SHELL_MS, new Promise((resolve) => child.on('close', resolve).on('error', resolve)));
  child.stdout.destroy();
  await endTree(child);
  return [...output.matchAll(/^PATH=(.*)$/gm)].at(-1)?.[1] ?? '';
}

const runningShells = new WeakMap<NodeJS.ProcessEnv, Promise<string>>();

/** Servers that start together share one shell; a later start asks again, since the user may have installed something. */
export function loginPath(env: NodeJS.ProcessEnv): Promise<string> {
  const answer = runningShells.get(env) ?? askLoginShell(env).finally(() => runningShells.delete(env));
  runningShells.set(env, answer);
  return answer;
}
