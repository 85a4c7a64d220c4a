import { createHash } from 'node:crypto';
import { access, constants, lstat, mkdir, open, rm } from 'node:fs/promises';
import path from 'node:path';
import { fail, messageOf } from '../../../protocol/problem.ts';
import { MEGABYTE } from '../../config/config-file.ts';
import { replaceFile } from '../../config/replace-file.ts';
import { readBytes } from '../content.ts';
import type { Files } from '../files.ts';
import { follow, labelOf, pathOf, type Place } from '../roots.ts';

export const MAX_EDITED_BYTES = 4 * MEGABYTE;

export const sha256 = (bytes: Buffer): string => createHash('sha256').update(bytes).digest('hex');

export function failChanged(place: Place, remedy: string): never {
  fail('file-changed', `${labelOf(place)} has changed in the meantime, so nothing was written.`, remedy);
}

/** The bytes that a write to `place` would replace; undefined when there is no file. */
export async function savedBytes(files: Files, place: Place): Promise<Buffer | undefined> {
  const label = labelOf(place);
  // Writing under an editor's unsaved text would force the user to give up one version or the other.
  if (files.unsavedText(place) !== undefined) {
    fail('unsaved-changes', `${label} has unsaved changes, so nothing was written.`, 'It has to be saved first.');
  }
  const target = await follow(files.roots, place);
  if (pathOf(target.place) !== pathOf(place)) failChanged(place, 'Its path now leads somewhere else.');
  return target.exists ? readBytes(pathOf(place), label, MAX_EDITED_BYTES) : undefined;
}

/** Takes the file from `from` to `to`, where undefined is no file. A failure leaves it as it was. */
export async function writeBytes(place: Place, from: Buffer | undefined, to: Buffer | undefined): Promise<void> {
  const file = pathOf(place);
  try {
    if (!to) return await rm(file, { force: true });
    if (!from) {
      await mkdir(path.dirname(file), { recursive: true });
      // On Windows, the flag below would still write through a dangling symlink.
      if (await lstat(file).catch(() => undefined)) throw new Error('Something else is there already.');
      return await create(file, to);
    }
    // Renaming over the file would get round its being read-only.
    await access(file, constants.W_OK);
    await replaceFile(file, to);
  } catch (error) {
    fail('write-failed', `${labelOf(place)} could not be written.`, 'Check its permissions and the free disk space.', {
      detail: messageOf(error),
    });
  }
}

async function create(file: string, bytes: Buffer): Promise<void> {
  const handle = await open(file, 'wx');
  try {
    await handle.writeFile(bytes).finally(() => handle.close());
  } catch (error) {
    await rm(file, { force: true });
    throw error;
  }
}
