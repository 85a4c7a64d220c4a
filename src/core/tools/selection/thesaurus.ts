import { ACTIONS } from './thesaurus-actions.ts';
import { THINGS } from './thesaurus-things.ts';
import { stemsOf } from './words.ts';

/** The ways in which tools word one idea, each of one term or several. */
export type Wordings = string[][];

const LONGEST_PHRASE = 4;
let entries: Map<string, Wordings[]> | undefined;

/** The ideas that the word at `start`, or a phrase from it, may stand for. */
export function meaningsAt(stems: string[], start: number): { wordings: Wordings; words: string[] }[] {
  entries ??= readEntries();
  const found = [];
  for (let end = start + 1; end <= Math.min(stems.length, start + LONGEST_PHRASE); end++) {
    for (const wordings of entries.get(stems.slice(start, end).join(' ')) ?? []) {
      found.push({ wordings, words: stems.slice(start, end) });
    }
  }
  return found;
}

function readEntries(): Map<string, Wordings[]> {
  const all = new Map<string, Wordings[]>();
  for (const line of (ACTIONS + THINGS).split('\n').filter(Boolean)) {
    const [everyday = [], wordings = []] = line.split(' > ').map((side) => side.split(' ').map(stemsOf));
    for (const key of new Set([...everyday, ...wordings].map((stems) => stems.join(' ')))) {
      all.set(key, [...(all.get(key) ?? []), wordings]);
    }
  }
  return all;
}
