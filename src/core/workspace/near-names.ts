import path from 'node:path';
import type { Entry } from './file-index.ts';
import { fold } from './roots.ts';

const MAX_NAMES = 3;
const MIN_LIKENESS = 0.55;

/** The entries that a mistyped path most likely meant: by the letter pairs of the name, then of the folder. */
export function nearNames(entries: Entry[], written: string): Entry[] {
  const wanted = path.posix.parse(fold(written));
  const [likeName, likeFolder] = [likenessTo(wanted.name), likenessTo(wanted.dir)];
  const scored: { entry: Entry; score: number }[] = [];
  for (const entry of entries) {
    const { name, ext, dir } = path.posix.parse(entry.relative.toLowerCase());
    const likeness = likeName(name);
    if (likeness < MIN_LIKENESS) continue;
    scored.push({ entry, score: likeness + (ext === wanted.ext ? 0.1 : 0) + 0.2 * likeFolder(dir) });
  }
  return scored
    .sort((a, b) => b.score - a.score)
    .slice(0, MAX_NAMES)
    .map(({ entry }) => entry);
}

/** Dice's coefficient. Pairs count in either order, which forgives swapped letters. */
function likenessTo(wanted: string): (other: string) => number {
  const pairAt = (text: string, index: number): number => {
    const [a, b] = [text.charCodeAt(index - 1) || 0, text.charCodeAt(index) || 0];
    return (Math.min(a, b) << 16) | Math.max(a, b);
  };
  const pairs = new Set(Array.from({ length: wanted.length + 1 }, (_, index) => pairAt(wanted, index)));
  return (other) => {
    let shared = 0;
    for (let index = 0; index <= other.length; index++) if (pairs.has(pairAt(other, index))) shared++;
    return (2 * Math.min(shared, wanted.length + 1)) / (wanted.length + other.length + 2);
  };
}
