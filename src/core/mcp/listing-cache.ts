import { rm } from 'node:fs/promises';
import path from 'node:path';
import { isObject } from '../../protocol/tools.ts';
import { fingerprint } from '../config/fingerprint.ts';
import type { Home } from '../config/home.ts';
import { readJsonFile, writePrivateJson } from '../config/private-file.ts';
import type { ServerConfig } from '../config/types.ts';
import type { Listing } from './types.ts';

/** Part of the file's name, so that another version's lists are not misread. */
const FORMAT = 1;

const empty = (): Listing => ({ about: '', tools: [], prompts: [], resources: [] });

function isUsable(value: unknown): value is Listing {
  if (!isObject(value) || typeof value.about !== 'string') return false;
  const lists = [value.tools, value.prompts, value.resources];
  const isNamed = (item: unknown): boolean => isObject(item) && typeof item.name === 'string';
  // A server that offered nothing would never be used, and so never be asked again.
  return lists.every((list) => Array.isArray(list) && list.every(isNamed)) && lists.flat().length > 0;
}

/** What a server offered when it last ran, so that a chat can begin without starting it. */
export class ListingCache {
  listing = empty();
  /** Whether the tools are known, from the file or from the server. */
  known = false;
  private readonly file: string;
  private saving = Promise.resolve();
  private dirty = false;

  constructor(
    home: Home,
    server: ServerConfig,
    private readonly onError: (error: unknown) => void,
  ) {
    this.file = path.join(home.cache, 'servers', `${fingerprint([FORMAT, server.fingerprint])}.json`);
  }

  async load(): Promise<void> {
    const stored = await readJsonFile<unknown>(this.file).catch(() => undefined);
    if (!this.known && isUsable(stored)) [this.listing, this.known] = [stored, true];
  }

  /** False when nothing differs. A list that is the same keeps its identity. */
  update(change: Partial<Listing>): boolean {
    const changed = Object.entries(change).filter(
      ([kind, value]) => JSON.stringify(value) !== JSON.stringify(this.listing[kind as keyof Listing]),
    );
    this.listing = { ...this.listing, ...Object.fromEntries(changed) };
    this.known ||= change.tools !== undefined;
    this.dirty ||= changed.length > 0;
    this.saving = this.saving.then(() => this.save()).catch(this.onError);
    return changed.length > 0;
  }

  saved(): Promise<void> {
    return this.saving;
  }

  async clear(): Promise<void> {
    [this.listing, this.known] = [empty(), false];
    await this.saving;
    await rm(this.file, { force: true }).catch(this.onError);
  }

  private async save(): Promise<void> {
    if (!this.dirty || !this.known) return;
    this.dirty = false;
    await writePrivateJson(this.file, this.listing);
  }
}
