import { fstatSync } from 'node:fs';
import { fail } from '../protocol/problem.ts';
import type { Screen } from './screen.ts';

const MOST_BYTES = 10 * 2 ** 20;
const PIPE_PATIENCE_MS = 10_000;
/** A shell joins commands with a pipe. A socket comes from a program such as Node, which often just leaves it open. */
const SOCKET_PATIENCE_MS = 100;
const EXPLAIN_AFTER_MS = 1000;

/** All of stdin. Unless `patient`, it gives up on a stdin that stays silent, and says so. */
export async function readPipedInput(screen: Screen, signal: AbortSignal, patient: boolean): Promise<string> {
  const { stdin } = process;
  const chunks: Buffer[] = [];
  let size = 0;
  const explain = setTimeout(() => screen.status('Waiting for the input to end'), EXPLAIN_AFTER_MS);
  const patience = fstatSync(0).isSocket() ? SOCKET_PATIENCE_MS : PIPE_PATIENCE_MS;
  const silent = await new Promise<boolean>((resolve, reject) => {
    // After a busy start, timers run before reads: `setImmediate` lets waiting bytes arrive first.
    if (!patient) setTimeout(() => setImmediate(() => size === 0 && resolve(true)), patience).unref();
    signal.addEventListener('abort', () => reject(signal.reason));
    stdin.on('error', reject).on('end', () => resolve(false));
    stdin.on('data', (chunk: Buffer) => {
      chunks.push(chunk);
      size += chunk.length;
      if (size > MOST_BYTES) resolve(false);
    });
  }).finally(() => {
    clearTimeout(explain);
    stdin.destroy();
  });
  if (silent) screen.note('Nothing came on stdin, so it was left out. Pass --stdin to wait, or --no-stdin.', 'yellow');
  if (size > MOST_BYTES)
    fail('input-too-large', 'The piped input is over 10 MB.', 'Pipe in only the part that matters.');
  const text = new TextDecoder().decode(Buffer.concat(chunks));
  if (text.includes('\0')) fail('input-not-text', 'The piped input is not UTF-8 text.', 'Convert it to UTF-8 first.');
  return text;
}
