import { rm } from 'node:fs/promises';
import path from 'node:path';
import { fingerprint } from './fingerprint.ts';
import type { Home } from './home.ts';
import { readJsonFile, writePrivateJson } from './private-file.ts';
import type { SecretStore } from './types.ts';

export const HIDDEN = '[hidden]';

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
  /** Longest first, so that a secret which contains another goes whole. */
  private spellings: string[] = [];

  add(secret: string): void {
    const bare = secret.trim();
    // Logs are redacted line by line, and a private key has many.
    const spellings = [bare, JSON.stringify(bare).slice(1, -1), ...bare.split(/\r?\n/)];
    spellings.push(encodeURIComponent(Buffer.from(bare).toString()));
    if (bare.length < SHORTEST_SECRET) return;
    this.spellings = [...new Set([...this.spellings, ...spellings])]
      .filter((spelling) => spelling.length >= SHORTEST_SECRET && !HIDDEN.includes(spelling))
      .sort((a, b) => b.length - a.length);
  }

  redact(text: string): string {
    return this.spellings.reduce((rest, spelling) => rest.replaceAll(spelling, HIDDEN), text);
  }
}
