import path from 'node:path';
import { fingerprint } from '../../config/fingerprint.ts';
import { readJsonFile, writePrivateJson } from '../../config/private-file.ts';
import type { Candidate } from './candidate.ts';
import type { Scores } from './term-index.ts';

export interface Embedding {
  model: string;
  embed(texts: string[], signal: AbortSignal): Promise<number[][]>;
  cacheFolder: string;
}

const PATIENCE_MS = 400;
const REQUEST_TIMEOUT_MS = 60_000;
const SCORE_PER_DEVIATION = 0.17;
const BATCH = 16;
const MAX_TEXT = 400;
const MAX_CACHED = 5000;

/** How near each tool is to a message in meaning. It only adds to the words, so it may be late or fail. */
export class MeaningIndex {
  private vectors?: Promise<Int8Array[]>;
  private late = false;

  constructor(
    private readonly tools: Candidate[],
    private readonly embedding: Embedding,
  ) {}

  /** None if the embedder is slow. Its work goes on, for the next message, and is not waited for twice. */
  async scores(text: string): Promise<Scores | undefined> {
    if (this.late) return undefined;
    return new Promise((resolve) => {
      const timer = setTimeout(() => {
        this.late = true;
        resolve(undefined);
      }, PATIENCE_MS);
      void this.compare(text)
        .then(resolve, () => {
          this.vectors = undefined;
          resolve(undefined);
        })
        .finally(() => {
          clearTimeout(timer);
          this.late = false;
        });
    });
  }

  /** Each model has its own scale, so a tool scores by how far it stands out from the others. */
  private async compare(text: string): Promise<Scores> {
    const vectors = await (this.vectors ??= this.embedTools());
    const [message = new Int8Array()] = await this.embed([text.slice(0, MAX_TEXT)]);
    const nearness = vectors.map((vector) => cosine(vector, message));
    const mean = average(nearness);
    const deviation = Math.sqrt(average(nearness.map((value) => (value - mean) ** 2)));
    const scores = nearness.map((value, tool) => [tool, (SCORE_PER_DEVIATION * (value - mean)) / deviation] as const);
    return new Map(scores.filter(([, score]) => score > 0));
  }

  private async embedTools(): Promise<Int8Array[]> {
    const file = path.join(this.embedding.cacheFolder, `${fingerprint(this.embedding.model)}.json`);
    // A cache that cannot be read or written only costs time.
    const stored = await readJsonFile<Record<string, unknown>>(file).catch(() => undefined);
    const cache = new Map(
      Object.entries(stored ?? {}).filter((entry): entry is [string, string] => typeof entry[1] === 'string'),
    );
    const entries = this.tools.map(textOf).map((text) => ({ text, key: fingerprint(text) }));
    const missing = entries.filter(({ key }) => !cache.has(key));
    try {
      for (let start = 0; start < missing.length; start += BATCH) {
        const batch = missing.slice(start, start + BATCH);
        const vectors = await this.embed(batch.map(({ text }) => text));
        batch.forEach(({ key }, place) => cache.set(key, Buffer.from(vectors[place] ?? []).toString('base64')));
      }
    } finally {
      const grew = missing.some(({ key }) => cache.has(key));
      if (grew) await writePrivateJson(file, Object.fromEntries([...cache].slice(-MAX_CACHED))).catch(() => undefined);
    }
    return entries.map(({ key }) => new Int8Array(Buffer.from(cache.get(key) ?? '', 'base64')));
  }

  /** A byte for each dimension ranks as well as a float does. */
  private async embed(texts: string[]): Promise<Int8Array[]> {
    const vectors = await this.embedding.embed(texts, AbortSignal.timeout(REQUEST_TIMEOUT_MS));
    if (vectors.length !== texts.length) throw new Error('The embedder left texts out.');
    return vectors.map((vector) => {
      const peak = Math.max(...vector.map(Math.abs));
      return Int8Array.from(vector, (value) => Math.round((127 * value) / peak));
    });
  }
}

function textOf({ server, originalName, fullDescription }: Candidate): string {
  return `${server} ${originalName.replace(/[_.-]+/g, ' ')}: ${fullDescription}`.slice(0, MAX_TEXT);
}

function cosine(a: Int8Array, b: Int8Array): number {
  return a.length === b.length ? dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b)) || 0 : 0;
}

function dot(a: Int8Array, b: Int8Array): number {
  let sum = 0;
  for (let index = 0; index < a.length; index++) sum += (a[index] ?? 0) * (b[index] ?? 0);
  return sum;
}

function average(values: number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}
