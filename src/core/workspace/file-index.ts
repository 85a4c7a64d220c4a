import { readdir, stat } from 'node:fs/promises';
import { Privacy } from './privacy.ts';
import { childOf, follow, pathOf, type Place, type Root } from './roots.ts';

export const MAX_ENTRIES = 300_000;
const FOLDERS_AT_ONCE = 16;

export interface Entry extends Place {
  isFolder: boolean;
  isLink: boolean;
}

/** What the model may see in one folder, by name. A symlink counts only when its target does too. */
export async function readFolder(roots: Root[], folder: Place, privacy: Privacy, hiddenToo = false): Promise<Entry[]> {
  const entries: Entry[] = [];
  for (const item of await readdir(pathOf(folder), { withFileTypes: true }).catch(() => [])) {
    const { root, relative } = childOf(folder, item.name);
    const entry = { root, relative, isFolder: item.isDirectory(), isLink: item.isSymbolicLink() };
    if (entry.isLink) {
      const target = await follow(roots, entry).catch(() => undefined);
      if (!target?.exists) continue;
      entry.isFolder = (await stat(pathOf(target.place)).catch(() => undefined))?.isDirectory() ?? false;
      if (privacy.whyHidden(target.place, entry.isFolder)) continue;
    } else if (!entry.isFolder && !item.isFile()) continue;
    if (hiddenToo || !privacy.whyHidden(entry, entry.isFolder)) entries.push(entry);
  }
  return entries.sort((a, b) => (a.relative < b.relative ? -1 : 1));
}

/** All that is below `start`, shallowest first, until there are `limit` entries. Linked folders are not entered. */
export async function walk(roots: Root[], start: Place[], limit: number): Promise<Entry[]> {
  const privacy = new Privacy();
  const found: Entry[] = [];
  const folders = [...start];
  for (let next = 0; next < folders.length && found.length < limit;) {
    const batch = folders.slice(next, next + FOLDERS_AT_ONCE);
    next += batch.length;
    for (const entry of (await Promise.all(batch.map((folder) => readFolder(roots, folder, privacy)))).flat()) {
      found.push(entry);
      if (entry.isFolder && !entry.isLink) folders.push(entry);
    }
  }
  return found;
}

export const topsOf = (roots: Root[]): Place[] => roots.map((root) => ({ root, relative: '' }));

/** The workspace's names, kept between calls. It may lag behind the disk, so it never decides what is private. */
export class FileIndex {
  private latest?: Promise<Entry[]>;
  private staleAt = 0;

  constructor(private readonly roots: Root[]) {}

  invalidate(): void {
    this.staleAt = 0;
  }

  entries(): Promise<Entry[]> {
    if (!this.latest || performance.now() >= this.staleAt) this.latest = this.build();
    return this.latest;
  }

  private async build(): Promise<Entry[]> {
    const started = performance.now();
    this.staleAt = Infinity;
    const entries = await walk(this.roots, topsOf(this.roots), MAX_ENTRIES);
    // The terminal has no file watcher. A small workspace is read again almost at once, a large one seldom.
    if (this.staleAt === Infinity) this.staleAt = performance.now() + 100 * (performance.now() - started);
    return entries;
  }
}
