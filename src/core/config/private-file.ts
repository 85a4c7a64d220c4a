import { mkdir, readFile } from 'node:fs/promises';
import path from 'node:path';
import { fail, messageOf } from '../../protocol/problem.ts';
import { replaceFile } from './replace-file.ts';

export function isMissing(error: unknown): boolean {
  const { code } = error as NodeJS.ErrnoException;
  return code === 'ENOENT' || code === 'ENOTDIR';
}

/** Replaces the file all at once, readable by the user alone. */
export async function writePrivateJson(file: string, value: unknown): Promise<void> {
  try {
    await mkdir(path.dirname(file), { recursive: true, mode: 0o700 });
    await replaceFile(file, `${JSON.stringify(value)}\n`, 0o600);
  } catch (error) {
    const remedy = 'Check that the disk has room and the folder is writable, or set PANNIER_HOME.';
    fail('write-failed', 'Pannier could not save this file.', remedy, { file, detail: messageOf(error) });
  }
}

/** Undefined when there is no such file. */
export async function readJsonFile<T>(file: string): Promise<T | undefined> {
  try {
    return JSON.parse(await readFile(file, 'utf8')) as T;
  } catch (error) {
    if (isMissing(error)) return undefined;
    // JSON.parse quotes the text in its message, and the text may be a secret.
    if (error instanceof SyntaxError) fail('file-corrupt', 'This file is damaged.', 'Repair or delete it.', { file });
    const more = { file, detail: messageOf(error) };
    fail('read-failed', 'Pannier could not read this file.', 'Check its permissions.', more);
  }
}
