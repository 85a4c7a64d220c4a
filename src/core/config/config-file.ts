import { isUtf8 } from 'node:buffer';
import { existsSync } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import path from 'node:path';
import { fail, messageOf, ProblemError } from '../../protocol/problem.ts';
import { reallyInside } from './paths.ts';
import { isMissing } from './private-file.ts';

export const MEGABYTE = 1024 * 1024;

interface ReadOptions {
  /** Folders that links must not lead out of. */
  within?: string[];
  maxMegabytes?: number;
}

/** A file that is yet to be made is judged by the nearest folder above it. */
export async function refuseLinkOut(file: string, folders: string[]): Promise<void> {
  let existing = file;
  while (!existsSync(existing) && existing !== path.dirname(existing)) existing = path.dirname(existing);
  if (await reallyInside(existing, folders)) return;
  const remedy = 'Replace the link with a copy, or put its servers in your user config.';
  fail('config-outside', 'This config is a link that leads out of the workspace.', remedy, { file });
}

/** Undefined when there is no such file. */
export async function readConfigBytes(file: string, options: ReadOptions = {}): Promise<Buffer | undefined> {
  const { within, maxMegabytes = 1 } = options;
  try {
    const stats = await stat(file);
    if (within) await refuseLinkOut(file, within);
    // Reading a pipe or a device may never end.
    if (!stats.isFile()) fail('config-unreadable', 'This is not a regular file.', 'Use a file instead.', { file });
    if (stats.size > maxMegabytes * MEGABYTE) {
      fail('config-too-large', `This file is over the limit of ${maxMegabytes} MB.`, 'Make it smaller.', { file });
    }
    return await readFile(file);
  } catch (error) {
    if (error instanceof ProblemError) throw error;
    if (isMissing(error)) return undefined;
    const more = { file, detail: messageOf(error) };
    fail('config-unreadable', 'Pannier could not read this file.', 'Check its permissions.', more);
  }
}

/** Drops a BOM. */
export function decodeConfig(file: string, bytes: Buffer): string {
  // Without its BOM, UTF-16 would pass for UTF-8 that is full of NULs.
  if (isUtf8(bytes) && !bytes.includes(0)) return new TextDecoder().decode(bytes);
  fail('config-encoding', 'This file is not UTF-8 text.', 'Save it again with the UTF-8 encoding.', { file });
}
