import { rm } from 'node:fs/promises';
import path from 'node:path';
import { fingerprint } from './fingerprint.ts';
import type { Home } from './home.ts';
import { readJsonFile, writePrivateJson } from './private-file.ts';
import type { SecretStore } from './types.ts';

export const HIDDEN = '[secret-hidden]';

/** Hiding anything shorter would garble ordinary text. */
const SHORTEST_SECRET = 6;

/** For the terminal, which has no SecretStorage: a file for each key, readable by the user alone. */
export function fileSecretStore(home: Home): SecretStore {
  const fileOf = (key: string): string => path.join(home.data, 'secrets', `${fingerprint(key)}.json`);
  return {
    get: (key) => readJsonFile<string>(fileOf(key)),
    store: (key, value) => writePrivateJson(fileOf(key), value),
    delete: (key) => rm(fileOf(key), { force: true }),
  };
}

/** Removes known secrets from text, also as JSON and URLs spell them. */
export class Redactor {
  private readonly spellings = new Set<string>();
  /** Longest first, so that a secret which contains another goes whole. */
  private sorted?: string[];

  add(secret: string): void {
    const bare = secret.trim();
    if (bare.length < SHORTEST_SECRET) return;
    // Through a buffer, since encodeURIComponent throws on half a surrogate pair.
    const inUrl = encodeURIComponent(Buffer.from(bare).toString());
    // Logs are redacted line by line, and a private key has many.
    for (const spelling of [bare, JSON.stringify(bare).slice(1, -1), inUrl, ...bare.split(/\r?\n/)]) {
      if (spelling.length >= SHORTEST_SECRET && !HIDDEN.includes(spelling)) this.spellings.add(spelling);
    }
    this.sorted = undefined;
  }

  redact(text: string): string {
    this.sorted ??= [...this.spellings].sort((a, b) => b.length - a.length);
    return this.sorted.reduce((rest, spelling) => rest.replaceAll(spelling, HIDDEN), text);
  }
}
