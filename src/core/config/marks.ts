import { existsSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import path from 'node:path';
import { fail, messageOf } from '../../protocol/problem.ts';
import { fingerprint } from './fingerprint.ts';
import { isMissing, readJsonFile, writePrivateJson } from './private-file.ts';
import { Queue } from './queue.ts';

interface Mark {
  key: string;
  label: string;
}

/** A persistent set. Each key is a file, so that windows and terminals never undo each other's changes. */
export class Marks {
  /** Changes that are not on the disk, yet or at all. Undefined stands for a deletion. */
  private readonly unsaved = new Map<string, Mark | undefined>();
  private readonly saves = new Queue();

  constructor(readonly folder: string) {}

  has(key: string): boolean {
    return this.unsaved.has(key) ? this.unsaved.get(key) !== undefined : existsSync(this.fileOf(key));
  }

  add(key: string, label: string): Promise<void> {
    const mark = { key, label };
    return this.change(key, mark, (file) => writePrivateJson(file, mark));
  }

  delete(key: string): Promise<void> {
    return this.change(key, undefined, (file) =>
      rm(file).catch((error: unknown) => {
        if (isMissing(error)) return;
        const more = { file, detail: messageOf(error) };
        fail('write-failed', 'Pannier could not delete this file.', 'Check that its folder is writable.', more);
      }),
    );
  }

  async list(): Promise<Mark[]> {
    const marks = new Map<string, Mark | undefined>();
    for (const name of await readdir(this.folder).catch(() => [])) {
      if (!name.endsWith('.json')) continue;
      // One damaged file must not hide the rest.
      const mark = await readJsonFile<Mark>(path.join(this.folder, name)).catch(() => undefined);
      if (typeof mark?.key === 'string') marks.set(mark.key, mark);
    }
    return [...new Map([...marks, ...this.unsaved]).values()]
      .filter((mark) => mark !== undefined)
      .sort((a, b) => (a.label < b.label ? -1 : 1));
  }

  private async change(key: string, mark: Mark | undefined, save: (file: string) => Promise<void>): Promise<void> {
    this.unsaved.set(key, mark);
    await this.saves.run(() => save(this.fileOf(key)));
    if (this.unsaved.get(key) === mark) this.unsaved.delete(key);
  }

  private fileOf(key: string): string {
    return path.join(this.folder, `${fingerprint(key)}.json`);
  }
}
