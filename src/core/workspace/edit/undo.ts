import type { AppliedEdit } from '../../../protocol/tools.ts';
import type { Files } from '../files.ts';
import { failOutside, placeOf, type Place } from '../roots.ts';
import { failChanged, savedBytes, sha256, writeBytes } from './disk.ts';

interface Restoration {
  place: Place;
  now: Buffer | undefined;
  earlier: Buffer | undefined;
}

export async function undoEdits(files: Files, edits: AppliedEdit[]): Promise<void> {
  const plan = new Map<string, Restoration>();
  for (const edit of edits.toReversed()) {
    const place = placeOf(files.roots, edit.path) ?? failOutside(edit.path);
    const later = plan.get(edit.path);
    const left = later ? later.earlier : await savedBytes(files, place);
    // An undo that failed halfway may have restored this file already.
    if (!later && left?.toString('base64') === edits.find(({ path }) => path === edit.path)?.before) continue;
    // This also catches what the user saved between two edits of one turn.
    if (!left || sha256(left) !== edit.afterSha256) failChanged(place, 'Undo would lose that change: revert by hand.');
    const earlier = edit.before === undefined ? undefined : Buffer.from(edit.before, 'base64');
    plan.set(edit.path, { place, now: later?.now ?? left, earlier });
  }

  const done: Restoration[] = [];
  try {
    for (const step of plan.values()) {
      await writeBytes(step.place, step.now, step.earlier);
      done.push(step);
    }
  } catch (error) {
    // A file that cannot be put back stays undone, and the first failure is the one to tell.
    for (const { place, now, earlier } of done) await writeBytes(place, earlier, now).catch(() => undefined);
    throw error;
  } finally {
    files.index.invalidate();
  }
}
