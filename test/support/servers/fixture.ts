import { existsSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

export const FIXTURE = fileURLToPath(new URL('fixture.mjs', import.meta.url));

/** An mcp.json entry for the fixture server. The head of fixture.mjs lists the flags. */
export function fixtureEntry(flags: Record<string, string | number> = {}): { command: string; args: string[] } {
  const args = Object.entries(flags).flatMap(([name, value]) => [`--${name}`, String(value)]);
  return { command: process.execPath, args: [FIXTURE, ...args] };
}

/** The lines of a `--counter` or `--pids` file. */
export function linesOf(file: string): string[] {
  return existsSync(file) ? readFileSync(file, 'utf8').split('\n').filter(Boolean) : [];
}

/** A zombie, which a container may never reap, does not count. */
export function isAlive(pid: number | string): boolean {
  try {
    process.kill(Number(pid), 0);
    return process.platform !== 'linux' || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}
