import { lettersOf, type Entry } from './file-index.ts';

/** A worse kind of match costs more than any path is long. */
const KIND = 10_000;

/** The entries that best fit what follows an `@`. */
export function completePath(entries: Entry[], written: string, limit: number): Entry[] {
  const query = written
    .trim()
    .toLowerCase()
    .replaceAll('\\', '/')
    .replace(/^\.?\//, '');
  if (!query) return entries.slice(0, limit);
  const wanted = lettersOf(query);
  const top: { entry: Entry; cost: number }[] = [];
  let worst = Infinity;
  for (const entry of entries) {
    if ((entry.letters & wanted) !== wanted) continue;
    const cost = costOf(entry, query, worst);
    if (cost >= worst) continue;
    top.splice(top.findLastIndex((each) => each.cost <= cost) + 1, 0, { entry, cost });
    if (top.length > limit) top.pop();
    if (top.length === limit) worst = top.at(-1)?.cost ?? 0;
  }
  return top.map(({ entry }) => entry);
}

/** The start of the name is best, then anywhere in it or in the path, then scattered letters; then the shortest. */
function costOf({ lowerLabel: label, name }: Entry, query: string, worst: number): number {
  const nameStart = label.length - name.length;
  const size = label.length + 4 * name.length;
  if (size >= worst) return Infinity;
  if (label.startsWith(query, nameStart)) return size;
  if (KIND + size >= worst) return Infinity;
  if (label.includes(query, nameStart - query.length)) return KIND + size;
  if (label.includes(query)) return 2 * KIND + size;
  if (3 * KIND + size >= worst) return Infinity;
  if (hasInOrder(label, nameStart, query)) return 3 * KIND + size;
  return 4 * KIND + size < worst && hasInOrder(label, 0, query) ? 4 * KIND + size : Infinity;
}

function hasInOrder(label: string, from: number, query: string): boolean {
  let at = from - 1;
  for (let index = 0; index < query.length; index++) {
    at = label.indexOf(query.charAt(index), at + 1);
    if (at < 0) return false;
  }
  return true;
}
