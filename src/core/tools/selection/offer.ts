import { areTwins, type Candidate } from './candidate.ts';
import { topScore, type Match } from './ranking.ts';
import { termsOf } from './words.ts';

// Scores become odds: a tool that trails by the spread is e times less likely. Measured with bench/selection.ts.
const LEAST_SPREAD = 0.07;
const SPREAD_PER_SCORE = 0.05;
const SCORE_OF_NO_TOOL = 0.63;

/**
 * The matches whose chance of being the right one pays for their tokens. So a clear winner comes alone, a close field
 * comes whole, and a long definition has to be likelier than a short one.
 */
export function worthOffering(matches: Match[], chancePerToken: number): Candidate[] {
  const best = topScore(matches);
  const oddsOf = (score: number): number => Math.exp((score - best) / (LEAST_SPREAD + SPREAD_PER_SCORE * best));
  const total = matches.reduce((sum, { score }) => sum + oddsOf(score), oddsOf(SCORE_OF_NO_TOOL));
  return matches
    .map(({ tool, score }) => ({ tool, worth: oddsOf(score) / total / tool.tokens }))
    .filter(({ worth }) => worth >= chancePerToken)
    .sort((a, b) => b.worth - a.worth)
    .map(({ tool }) => tool);
}

/** Two servers of one kind may hold different data. When nothing tells them apart, the model has to see both. */
export function bestWithTwins([best, ...others]: Match[]): Candidate[] {
  if (!best) return [];
  const twins = others.filter(
    ({ tool, score }) => score === best.score && tool.server !== best.tool.server && areTwins(tool, best.tool),
  );
  return [best, ...twins.slice(0, 2)].map(({ tool }) => tool);
}

/** When the best match is of a server that is `meant`, other servers' tools for the same action would only mislead. */
export function withoutRivals(matches: Match[], meant: string[]): Match[] {
  const server = matches[0]?.tool.server ?? '';
  if (!meant.includes(server)) return matches;
  const actionOf = ({ tool }: Match): string | undefined => termsOf(tool.originalName)[0];
  const actions = new Set(matches.filter(({ tool }) => tool.server === server).map(actionOf));
  return matches.filter((match) => meant.includes(match.tool.server) || !actions.has(actionOf(match)));
}

/** The first of each list, then the second of each, and so on. */
export function inTurns(lists: Candidate[][]): Candidate[] {
  const longest = Math.max(0, ...lists.map((list) => list.length));
  return Array.from({ length: longest }, (_, place) => lists.flatMap((list) => list[place] ?? [])).flat();
}

/** What is `due` goes in whatever it costs, short of the hard cap. What is `wanted` follows while there is room. */
export function fillOffer(
  due: Candidate[],
  wanted: Candidate[],
  room: { tokens: number; tools: number },
  hardCap = Infinity,
): Candidate[] {
  const offer: Candidate[] = [];
  let spent = 0;
  for (const tool of new Set([...due, ...wanted])) {
    const total = spent + tool.tokens;
    const welcome = total <= room.tokens && offer.length < room.tools && !offer.some((other) => areTwins(tool, other));
    if (total > hardCap || !(welcome || due.includes(tool))) continue;
    offer.push(tool);
    spent = total;
  }
  return offer;
}
