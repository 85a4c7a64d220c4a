import type { Entry } from './file-index.ts';
import { labelOf } from './roots.ts';

/** Finds the entries that best fit what follows an `@`. Made once for each state of the index. */
export class Completer {
  private readonly labels: string[];
  private readonly nameStarts: Uint16Array;
  /** Which letters each label has, which rules most of them out in one step. */
  private readonly letters: Int32Array;

  constructor(readonly entries: Entry[]) {
    this.labels = entries.map((entry) => labelOf(entry).toLowerCase());
    this.nameStarts = new Uint16Array(entries.length);
    this.letters = new Int32Array(entries.length);
    this.labels.forEach((label, index) => {
      this.nameStarts[index] = label.lastIndexOf('/') + 1;
      this.letters[index] = lettersOf(label);
    });
  }

  complete(written: string, limit: number): Entry[] {
    const query = written
      .trim()
      .toLowerCase()
      .replaceAll('\\', '/')
      .replace(/^\.?\//, '');
    if (!query) return this.entries.slice(0, limit);
    const wanted = lettersOf(query);
    const top: { index: number; cost: number }[] = [];
    let worst = Infinity;
    for (let index = 0; index < this.labels.length; index++) {
      if (((this.letters[index] ?? 0) & wanted) !== wanted) continue;
      const cost = costOf(this.labels[index] ?? '', this.nameStarts[index] ?? 0, query, worst);
      if (cost >= worst) continue;
      top.splice(top.findLastIndex((each) => each.cost <= cost) + 1, 0, { index, cost });
      if (top.length > limit) top.pop();
      if (top.length === limit) worst = top.at(-1)?.cost ?? 0;
    }
    return top.flatMap(({ index }) => this.entries[index] ?? []);
  }
}

/** A worse kind of match costs more than any path is long. */
const KIND = 10_000;

/** The start of the name is best, then anywhere in it or in the path, then scattered letters; then the shortest. */
function costOf(label: string, nameStart: number, query: string, worst: number): number {
  const size = label.length + 4 * (label.length - nameStart);
  if (size >= worst) return Infinity;
  if (label.startsWith(query, nameStart)) return size;
  if (KIND + size >= worst) return Infinity;
  if (label.includes(query, Math.max(0, nameStart - query.length))) return KIND + size;
  if (label.includes(query)) return 2 * KIND + size;
  if (3 * KIND + size >= worst) return Infinity;
  if (hasInOrder(label, nameStart, query)) return 3 * KIND + size;
  return hasInOrder(label, 0, query) ? 4 * KIND + size : Infinity;
}

function hasInOrder(label: string, from: number, query: string): boolean {
  let matched = 0;
  for (let index = from; index < label.length; index++) {
    if (label.charCodeAt(index) === query.charCodeAt(matched) && ++matched === query.length) return true;
  }
  return false;
}

function lettersOf(text: string): number {
  let bits = 0;
  for (let index = 0; index < text.length; index++) bits |= 1 << text.charCodeAt(index);
  return bits;
}
