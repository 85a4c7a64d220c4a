import { labelOf, type Place } from '../roots.ts';
import type { Query } from './query.ts';

const SIDE_FILE =
  /(?:^|[/._-])(?:tests?|specs?|__tests__|testdata|fixtures?|mocks?|examples?|samples?|bench(?:marks?)?|vendor|third_party|locales?|i18n|changelog|releases|generated)(?:[/._-]|$)/i;
const MACHINE_FILE = /(?:[.-]lock(?:\.\w+)?|\.min\.\w+|\.(?:map|snap|svg|po|sum|d\.ts))$/i;
const PROSE_FILE = /\.(?:md|mdx|adoc|rst|txt|html?|json|ya?ml|xml|csv|css)$/i;
const USUAL_BYTES = 12_000;

interface Candidate {
  place: Place;
  /** How often each term occurs, and last how often two stand side by side. */
  counts: number[];
  /** What each term earns for being in the path: most in a short name. */
  inPath: number[];
  prior: number;
  score: number;
}

/** Collects the files that match, and scores them as BM25 does, with credit for phrases and for the path. */
export class Ranking {
  readonly candidates = new Map<string, Candidate>();
  /** How telling each term is, summing to 1. Set by `weigh`. */
  weights: number[] = [];
  private readonly termsByPiece = new Map<string, number[]>();

  constructor(readonly query: Query) {}

  add(place: Place, pieces: string[]): void {
    const { length } = this.query.terms;
    const counts = new Array<number>(length + 1).fill(0);
    for (const piece of pieces) {
      const terms = this.termsIn(piece);
      for (const term of terms) counts[term] = (counts[term] ?? 0) + 1;
      if (terms.length > 1) counts[length] = (counts[length] ?? 0) + (terms.length - 1) ** 2;
    }
    const lower = place.relative.toLowerCase();
    const nameStart = lower.lastIndexOf('/') + 1;
    const inPath = this.query.terms.map((term) => {
      if (lower.includes(term, nameStart)) return 0.5 + (0.5 * term.length) / (lower.length - nameStart);
      return lower.includes(term) ? 0.35 : 0;
    });
    this.candidates.set(labelOf(place), { place, counts, inPath, prior: this.priorOf(place), score: 0 });
  }

  /** The indexes of the terms that are in `piece`. */
  termsIn(piece: string): number[] {
    let terms = this.termsByPiece.get(piece);
    if (!terms) {
      const lower = piece.toLowerCase();
      terms = this.query.terms.flatMap((term, index) => (lower.includes(term) ? [index] : []));
      this.termsByPiece.set(piece, terms);
    }
    return terms;
  }

  weigh(fileCount: number): void {
    const all = [...this.candidates.values()];
    const rarity = this.query.terms.map((_, term) => {
      const having = all.reduce((sum, { counts }) => sum + (counts[term] ? 1 : 0), 0);
      // A word that is nowhere says nothing about which file is best.
      return having ? Math.log(1.5 + Math.max(fileCount, having) / having) : 0.5;
    });
    const total = rarity.reduce((sum, each) => sum + each, 0);
    this.weights = rarity.map((each) => each / total);
  }

  score({ counts, inPath: credits, prior }: Candidate, bytes = USUAL_BYTES): number {
    const damping = 2 * (0.4 + (0.6 * bytes) / USUAL_BYTES);
    const saturated = (count = 0): number => count / (count + damping);
    let score = 0.5 * saturated(counts[this.weights.length]);
    let covered = 0;
    this.weights.forEach((weight, index) => {
      const inPath = credits[index] ?? 0;
      score += weight * (saturated(counts[index]) + inPath);
      if (inPath || counts[index]) covered += weight;
    });
    return score * covered * prior;
  }

  /** Tests, samples and generated files mention everything, and are seldom the answer unless asked for. */
  priorOf({ relative }: Place): number {
    if (MACHINE_FILE.test(relative)) return 0.3;
    const side = SIDE_FILE.exec(relative)?.[0];
    return (side && !this.termsIn(side).length ? 0.5 : 1) * (PROSE_FILE.test(relative) ? 0.75 : 1);
  }
}

/** Scores the items anew and gives the top ones. Ties go by path, so the order of the scan does not matter. */
export function best<T extends { place: Place; score: number }>(
  items: T[],
  count: number,
  scoreOf: (item: T) => number,
): T[] {
  const scores = Float64Array.from(items, (item) => (item.score = scoreOf(item)));
  const least = scores.sort().at(-count) ?? 0;
  return items
    .filter(({ score }) => score >= least)
    .sort((a, b) => b.score - a.score || (labelOf(a.place) < labelOf(b.place) ? -1 : 1))
    .slice(0, count);
}
