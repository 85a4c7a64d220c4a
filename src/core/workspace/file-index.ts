import type { Stats } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Privacy } from './privacy.ts';
import { childOf, fold, follow, labelOf, pathOf, type Place, type Root } from './roots.ts';

export const MAX_ENTRIES = 300_000;
const FOLDERS_AT_ONCE = 16;
const PATIENCE_MS = 15;

/** Carries what search and completion would otherwise work out for every file on every call. */
export interface Entry extends Place {
  name: string;
  label: string;
  lowerLabel: string;
  path: string;
  /** Which letters the label has, as bits. */
  letters: number;
  isFolder: boolean;
  isLink: boolean;
}

export function lettersOf(text: string): number {
  let bits = 0;
  for (let index = 0; index < text.length; index++) bits |= 1 << (text.charCodeAt(index) % 30);
  return bits;
}

/** What the model may see in one folder, by name; the rest goes to `hidden`. A link counts only if its target does. */
export async function readFolder(
  roots: Root[],
  folder: Place,
  privacy: Privacy,
  hidden: Entry[] = [],
): Promise<Entry[]> {
  const entries: Entry[] = [];
  const parent = path.join(pathOf(folder), path.sep);
  for (const item of await readdir(parent, { withFileTypes: true }).catch(() => [])) {
    const place = childOf(folder, item.name);
    const isLink = item.isSymbolicLink();
    const target = isLink ? await visibleTarget(roots, place, privacy) : item;
    const isFolder = target?.isDirectory() ?? false;
    if (!isFolder && !target?.isFile()) continue;
    const { root, relative } = place;
    const { name } = item;
    const label = labelOf(place);
    const lowerLabel = label.toLowerCase();
    const letters = lettersOf(lowerLabel);
    const entry = { root, relative, name, label, lowerLabel, path: parent + name, letters, isFolder, isLink };
    (privacy.whyHidden(place, isFolder) ? hidden : entries).push(entry);
  }
  return entries.sort((a, b) => (a.name < b.name ? -1 : 1));
}

async function visibleTarget(roots: Root[], link: Place, privacy: Privacy): Promise<Stats | undefined> {
  const target = await follow(roots, link).catch(() => undefined);
  if (!target?.exists) return undefined;
  const stats = await stat(pathOf(target.place)).catch(() => undefined);
  return privacy.whyHidden(target.place, stats?.isDirectory()) ? undefined : stats;
}

/** All that is below `start`, shallowest first, until there are `limit` entries. Linked folders are not entered. */
export async function walk(roots: Root[], start: Place[], limit: number, hidden: Entry[] = []): Promise<Entry[]> {
  const privacy = new Privacy();
  const found: Entry[] = [];
  const folders = [...start];
  for (let next = 0; next < folders.length && found.length < limit;) {
    const batch = folders.slice(next, next + FOLDERS_AT_ONCE);
    next += batch.length;
    for (const entry of (await Promise.all(batch.map((folder) => readFolder(roots, folder, privacy, hidden)))).flat()) {
      found.push(entry);
      if (entry.isFolder && !entry.isLink) folders.push(entry);
    }
  }
  return found;
}

export const topsOf = (roots: Root[]): Place[] => roots.map((root) => ({ root, relative: '' }));

/** The workspace's names, kept between calls. It may lag behind the disk, so it never decides what is private. */
export class FileIndex {
  /** As of the last walk, shallowest first. */
  hiddenFolders: Entry[] = [];
  private built?: Entry[];
  private building?: Promise<Entry[]>;
  private byName?: Map<string, Entry[]>;
  private staleAt = 0;

  constructor(private readonly roots: Root[]) {}

  invalidate(): void {
    this.staleAt = 0;
  }

  async entries(): Promise<Entry[]> {
    // One walk at a time, however often files change.
    await this.building;
    if (this.built && performance.now() < this.staleAt) return this.built;
    return (this.building ??= this.build());
  }

  async named(name: string): Promise<Entry[]> {
    const entries = await this.entries();
    if (!this.byName) {
      this.byName = new Map();
      for (const entry of entries) {
        const key = fold(entry.name);
        if (!this.byName.get(key)?.push(entry)) this.byName.set(key, [entry]);
      }
    }
    return this.byName.get(fold(name)) ?? [];
  }

  /** For what cannot wait: where a new walk is slow, the last one's names serve until it ends. */
  recentEntries(): Promise<Entry[]> {
    const { built } = this;
    return built ? Promise.race([this.entries(), sleep(PATIENCE_MS, built)]) : this.entries();
  }

  private async build(): Promise<Entry[]> {
    const started = performance.now();
    this.staleAt = Infinity;
    const hidden: Entry[] = [];
    this.built = await walk(this.roots, topsOf(this.roots), MAX_ENTRIES, hidden).finally(
      () => (this.building = undefined),
    );
    this.hiddenFolders = hidden.filter((entry) => entry.isFolder);
    this.byName = undefined;
    // The terminal has no file watcher. A small workspace is read again almost at once, a large one seldom.
    if (this.staleAt === Infinity) this.staleAt = performance.now() + 100 * (performance.now() - started);
    return this.built;
  }
}
