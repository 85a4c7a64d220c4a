import { execFile } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { fingerprint } from '../../src/core/config/fingerprint.ts';

const run = promisify(execFile);
const WINDOWS = process.platform === 'win32';
export const PYTHON = WINDOWS ? 'python' : 'python3';

/** It does not start on version 2 of the Python SDK. */
export const SQLITE_SERVER = ['mcp-server-sqlite==2025.4.25', 'mcp==1.30.0'];

/** The folder of programs of a virtual environment with these packages, made once. */
export async function environmentWith(...packages: string[]): Promise<string> {
  const folder = fileURLToPath(new URL(`../../.cache/python/${fingerprint(packages)}`, import.meta.url));
  const programs = path.join(folder, WINDOWS ? 'Scripts' : 'bin');
  if (existsSync(path.join(folder, 'ready'))) return programs;
  await run(PYTHON, ['-m', 'venv', '--clear', folder]);
  await run(path.join(programs, 'python'), ['-m', 'pip', 'install', '--quiet', ...packages]);
  writeFileSync(path.join(folder, 'ready'), '');
  return programs;
}
