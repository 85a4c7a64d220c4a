import { realpathSync } from 'node:fs';
import { readdir, realpath } from 'node:fs/promises';
import path from 'node:path';
import { fail } from '../../protocol/problem.ts';
import { relativeInside } from '../config/paths.ts';

export interface Root {
  /** As it was opened, which is how the editor knows its files. */
  folder: string;
  real: string;
  /** What labels start with: nothing for a lone folder, else its name and a slash. */
  prefix: string;
}

/** A file or folder inside the workspace. It need not exist. */
export interface Place {
  root: Root;
  /** With forward slashes; empty for the root itself. */
  relative: string;
}

export const labelOf = ({ root, relative }: Place): string =>
  relative ? root.prefix + relative : root.prefix.slice(0, -1) || '.';
export const pathOf = ({ root, relative }: Place): string => path.join(root.folder, relative);
export const childOf = ({ root, relative }: Place, name: string): Place => ({
  root,
  relative: relative ? `${relative}/${name}` : name,
});

export function openRoots(folders: string[]): Root[] {
  const roots: Root[] = [];
  for (const folder of folders.map((each) => path.resolve(each))) {
    const name = path.basename(folder) || 'root';
    const taken = roots.some(({ prefix }) => prefix === `${name}/`);
    const prefix = folders.length === 1 ? '' : `${name}${taken ? `-${roots.length + 1}` : ''}/`;
    try {
      roots.push({ folder, real: realpathSync.native(folder), prefix });
    } catch {
      // A folder that is gone has no files to offer; the others still work.
    }
  }
  return roots;
}

/** Goes by the text alone, so that naming a network path contacts nobody. */
export function placeOf(roots: Root[], absolute: string): Place | undefined {
  for (const root of roots) {
    const relative = relativeInside(root.folder, absolute) ?? relativeInside(root.real, absolute);
    if (relative !== undefined) return { root, relative };
  }
  return undefined;
}

export function failOutside(written: string, hint = ''): never {
  fail(
    'outside-workspace',
    `${written} is outside the workspace.`,
    `${hint}Use a path inside the workspace, or another tool that can reach this one.`,
  );
}

/**
 * Where `place` really is: symlinks followed and each name spelled as on disk, so that no rule can be dodged by
 * another route to the same file. Refuses what leads out of the workspace.
 */
export async function follow(roots: Root[], place: Place): Promise<{ place: Place; exists: boolean }> {
  const names = place.relative.split('/').filter(Boolean);
  let real = place.root.real;
  for (let name = names[0]; name !== undefined; name = names[0]) {
    const entries = await readdir(real).catch((): string[] => []);
    const wanted = fold(name);
    const entry = entries.includes(name) ? name : entries.find((each) => fold(each) === wanted);
    const next = entry && (await realpath(path.join(real, entry)).catch(() => undefined));
    if (!next) break;
    if (!placeOf(roots, next)) failOutside(labelOf(place));
    real = next;
    names.shift();
  }
  const found = placeOf([place.root, ...roots], path.join(real, ...names)) ?? failOutside(labelOf(place));
  return { place: found, exists: names.length === 0 };
}

export const fold = (name: string): string => name.normalize().toLowerCase();
