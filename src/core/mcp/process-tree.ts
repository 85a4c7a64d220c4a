import { spawn, type ChildProcess } from 'node:child_process';
import type { Socket } from 'node:net';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const WINDOWS = process.platform === 'win32';
const TERMINATE_MS = 1000;

// The watchdog reads lines of process ids. Its input closes when the host ends, however that happens, and it
// then ends the trees on the last line.
const POSIX_WATCHDOG = `
while read -r line; do groups=$line; done
[ -n "$groups" ] || exit 0
for group in $groups; do kill -s TERM -- "-$group"; done
sleep 1
for group in $groups; do kill -s KILL -- "-$group"; done`;

// Windows ends a Node process's own children with it, but not theirs. Those still name their dead parent; the
// date rules out older processes whose parent had the same id.
const WINDOWS_WATCHDOG = [
  '$since = (Get-Date).AddSeconds(-10); $ids = @()',
  "while ($null -ne ($line = [Console]::In.ReadLine())) { $ids = $line.Split(' ') }",
  'Get-CimInstance Win32_Process | Where-Object { $ids -contains $_.ParentProcessId -and $_.CreationDate -gt $since }' +
    ' | ForEach-Object { taskkill /T /F /PID $_.ProcessId }',
].join('; ');

const watched = new Set<number>();
/** One small shell for all servers, alive only while there are any. */
let watchdog: Socket | undefined;

function systemProgram(...parts: string[]): string {
  return path.join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', ...parts);
}

function startWatchdog(): Socket {
  const stdio = ['pipe', 'ignore', 'ignore'] satisfies ('pipe' | 'ignore')[];
  const powerShell = systemProgram('WindowsPowerShell', 'v1.0', 'powershell.exe');
  const child = WINDOWS
    ? // Behind cmd.exe it is a grandchild, and so outlives the host.
      spawn(`${powerShell} -NoProfile -NonInteractive -Command "${WINDOWS_WATCHDOG}"`, {
        stdio,
        cwd: systemProgram(),
        shell: true,
        windowsHide: true,
      })
    : spawn('/bin/sh', ['-c', POSIX_WATCHDOG], { stdio, cwd: '/', env: { PATH: '/usr/bin:/bin' }, detached: true });
  const input = child.stdin as Socket;
  const forget = (): void => {
    if (watchdog === input) watchdog = undefined;
  };
  child.on('error', forget).on('exit', forget).unref();
  return input.on('error', forget).unref();
}

function tellWatchdog(): void {
  watchdog ??= startWatchdog();
  watchdog.write(`${[...watched].join(' ')}\n`);
  if (watched.size > 0) return;
  watchdog.end();
  watchdog = undefined;
}

/** Starts a process as the root of a tree that ends with `endTree`, or else with the host. */
export function startTree<T extends ChildProcess>(start: (options: { detached: boolean }) => T): T {
  watchdog ??= startWatchdog();
  try {
    const child = start({ detached: !WINDOWS });
    if (child.pid !== undefined) watched.add(child.pid);
    return child;
  } finally {
    tellWatchdog();
  }
}

/** False when the group has no process left. */
function signalGroup(group: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(-group, signal);
  } catch {
    return false;
  }
}

export async function endTree({ pid, exitCode }: ChildProcess): Promise<void> {
  if (pid === undefined || !watched.has(pid)) return;
  if (!WINDOWS) {
    const deadline = Date.now() + TERMINATE_MS;
    signalGroup(pid, 'SIGTERM');
    while (signalGroup(pid, 0) && Date.now() < deadline) await sleep(20);
    signalGroup(pid, 'SIGKILL');
  } else if (exitCode === null) {
    const killer = spawn(systemProgram('taskkill.exe'), ['/T', '/F', '/PID', String(pid)], { windowsHide: true });
    await new Promise((resolve) => killer.on('close', resolve).on('error', resolve));
  }
  watched.delete(pid);
  tellWatchdog();
}
