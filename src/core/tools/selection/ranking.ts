import type { Candidate } from './candidate.ts';
import type { Clue } from './clues.ts';
import type { TermIndex } from './term-index.ts';

export interface Match {
  tool: Candidate;
  /** About 0.5 for each telling word. */
  score: number;
}

const SHORTLIST = 60;
const LOSS_FOR_UNEXPLAINED_NAME = 0.4;
const LOSS_FOR_UNASKED_WRITE = 0.5;
// All are stems.
const WRITING = ['creat', 'write', 'updat', 'delet', 'remov', 'edit'];
const SHARE_OF_SERVER = 0.15;

/** The tools that answer best to the clues, best first. `favour` multiplies a tool's score; `asking` is for a question. */
export function rank(
  clues: Clue[],
  index: TermIndex,
  favour: (tool: Candidate) => number = () => 1,
  asking = false,
): Match[] {
  const totals = new Float64Array(index.tools.length);
  for (const { scores } of clues) scores.forEach((score, place) => (totals[place] = (totals[place] ?? 0) + score));
  index.tools.forEach((tool, place) => (totals[place] = (totals[place] ?? 0) * favour(tool)));
  // Sorting bare numbers first is several times quicker than sorting thousands of objects.
  const least = Math.max(totals.toSorted().at(-SHORTLIST) ?? 0, Number.MIN_VALUE);
  const shortlist: (Match & { place: number })[] = [];
  index.tools.forEach((tool, place) => {
    const score = totals[place] ?? 0;
    if (score >= least) shortlist.push({ tool, place, score });
  });
  shortlist.sort(byScore).splice(SHORTLIST);

  const suggested = new Set(clues.flatMap(({ terms }) => terms));
  const serverBest = new Map(shortlist.toReversed().map(({ tool, score }) => [tool.server, score]));
  return shortlist
    .map(({ tool, place, score }) => {
      // Each word of a name that nothing in the message suggests ("delete", "multiple") is a reason to doubt it.
      const name = index.names[place] ?? [];
      const unexplained = name.filter((term) => !suggested.has(term)).length / (name.length + 1);
      const unasked = asking && name.some((term) => WRITING.includes(term));
      const own = score * (1 - LOSS_FOR_UNEXPLAINED_NAME * unexplained) * (unasked ? 1 - LOSS_FOR_UNASKED_WRITE : 1);
      // A message is often clearer about the server than about the tool.
      return { tool, score: own * (1 - SHARE_OF_SERVER) + (serverBest.get(tool.server) ?? 0) * SHARE_OF_SERVER };
    })
    .sort(byScore);
}

export function topScore(matches: Match[]): number {
  return matches[0]?.score ?? 0;
}

function byScore(a: Match, b: Match): number {
  return b.score - a.score;
}
