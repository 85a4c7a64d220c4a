import type { ToolOutput } from '../../../protocol/tools.ts';
import { cut, fitting } from '../paging.ts';
import { labelOf, pathOf } from '../roots.ts';
import { MAX_LINE_CHARS } from './lines.ts';
import type { Hit, Results } from './search.ts';

/** A small model reads slowly and follows the first thing it sees, so less is more. */
const MAX_CHARS = 2400;
const MAX_LINES = 16;
const MAX_RANKED_FILES = 6;
const MIN_SHARE_OF_BEST = 0.45;
const LINES_AFTER_BEST = 2;
export const NO_MATCH = 'Nothing matches';

export function report(results: Results | undefined, written: string, maxChars: number): ToolOutput {
  if (!results) return { text: `${NO_MATCH} "${written}". Try other words, or answer without the files.` };
  const { hits, fileCount, query } = results;
  // Each place that has the very text is an answer. Of those that have some of the words, only the best are.
  const floor = MIN_SHARE_OF_BEST * (hits[0]?.score ?? 0);
  const everyOne = query.reading === 'exact' || query.terms.length === 1;
  const top = everyOne
    ? hits.slice(0, MAX_LINES)
    : hits.filter(({ score }) => score >= floor).slice(0, MAX_RANKED_FILES);
  const room = Math.min(maxChars, MAX_CHARS);

  let blocks: string[] = [];
  for (let each = Math.floor(MAX_LINES / top.length); each > 0; each--) {
    blocks = top.map((hit, index) => describe(hit, each, index === 0));
    if (fitting(blocks, room).length === blocks.length && blocks.join('\n').length <= room) break;
  }
  const shown = fitting(blocks, room);
  const left = everyOne ? fileCount - shown.length : 0;
  const before = query.reading === 'loose' ? [`[Nothing has exactly "${written}". The nearest:]`] : [];
  const after = left > 0 ? [`[More files match: ${left}. Add a word, or give a folder as path.]`] : [];
  return {
    text: [...before, ...shown, ...after].join('\n'),
    references: top.slice(0, shown.length).map(({ place, lines }) => ({ path: pathOf(place), line: lines[0]?.number })),
  };
}

function describe({ place, text, lines }: Hit, count: number, isBest: boolean): string {
  const [first, ...others] = lines.slice(0, count);
  if (!first) return labelOf(place);
  const rest = new Map(others.map((line) => [line.number, line.text]));
  // Often the answer is just below the match, as under a heading, and this saves a step.
  const following = isBest ? text.split('\n', first.number + LINES_AFTER_BEST).slice(first.number) : [];
  following.forEach((line, offset) => {
    const number = first.number + 1 + offset;
    if (/[\p{L}\p{N}]/u.test(line) && !rest.has(number)) rest.set(number, cut(line.trim(), MAX_LINE_CHARS));
  });
  const unshown = lines.filter(({ number }) => number !== first.number && !rest.has(number)).length;
  return [
    `${labelOf(place)}:${first.number}: ${first.text}`,
    ...[...rest].sort(([a], [b]) => a - b).map(([number, line]) => `  line ${number}: ${line}`),
    ...(unshown && count > 2 ? [`  and ${unshown} more`] : []),
  ].join('\n');
}
