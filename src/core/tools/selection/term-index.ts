import { parametersOf, splitDescription, type Candidate } from './candidate.ts';
import { termsOf } from './words.ts';

/** A score for each tool that has one, by its position in the catalogue. */
export type Scores = Map<number, number>;

const WEIGHT = { name: 3, summary: 1.5, parameter: 1, server: 1, smallPrint: 0.5 };
// BM25's k1 and b.
const SATURATION = 1.2;
const LENGTH_MATTERS = 0.5;
/** Among three tools, a word that all three have still tells something. */
const IMAGINED_TOOLS = 10;
const SHORTEST_SHARED_START = 5;

/** BM25F: a word counts most in a tool's name, then in its first sentence, and least in the small print. */
export class TermIndex {
  /** The terms of each tool's own name. */
  readonly names: string[][];
  private readonly postings = new Map<string, Scores>();
  private readonly byStart = new Map<string, string[]>();

  constructor(readonly tools: Candidate[]) {
    this.names = tools.map((tool) => termsOf(tool.originalName));
    const descriptions = tools.map(splitDescription);
    const parameters = tools.map((tool) => parametersOf(tool.definition.parameters));
    this.addField(this.names, WEIGHT.name);
    this.addField(
      descriptions.map(({ summary }) => termsOf(summary)),
      WEIGHT.summary,
    );
    this.addField(
      descriptions.map(({ rest }) => termsOf(rest)),
      WEIGHT.smallPrint,
    );
    this.addField(
      parameters.map((all) => all.flatMap(({ name }) => termsOf(name))),
      WEIGHT.parameter,
    );
    this.addField(
      parameters.map((all) => all.flatMap(({ text }) => termsOf(text))),
      WEIGHT.smallPrint,
    );
    this.addField(
      tools.map((tool) => termsOf(`${tool.server} ${tool.about.slice(0, 200)}`)),
      WEIGHT.server,
    );
    const rarityOf = (holders: number): number => Math.log(1 + (tools.length + IMAGINED_TOOLS) / (holders + 0.5));
    for (const [term, scores] of this.postings) {
      // Scaled so that a word of one tool's alone is worth about 1, in a catalogue of any size.
      const rarity = rarityOf(scores.size) / rarityOf(1);
      for (const [tool, count] of scores) scores.set(tool, (rarity * count) / (count + SATURATION));
      if (term.length < SHORTEST_SHARED_START) continue;
      const start = term.slice(0, SHORTEST_SHARED_START);
      this.byStart.set(start, [...(this.byStart.get(start) ?? []), term]);
    }
  }

  scores(term: string): Scores | undefined {
    return this.postings.get(term);
  }

  /** Terms that begin as this one does: what the stemmer missed, a slip of the finger, a word's foreign cousin. */
  resembling(term: string): string[] {
    return (this.byStart.get(term.slice(0, SHORTEST_SHARED_START)) ?? []).filter((other) => {
      const shared = Math.max(SHORTEST_SHARED_START, Math.min(term.length, other.length) - 2);
      return other.slice(0, shared) === term.slice(0, shared);
    });
  }

  private addField(termsByTool: string[][], weight: number): void {
    const filled = termsByTool.filter((terms) => terms.length > 0);
    const usualLength = filled.reduce((sum, terms) => sum + terms.length, 0) / filled.length;
    termsByTool.forEach((terms, tool) => {
      const count = weight / (1 - LENGTH_MATTERS + (LENGTH_MATTERS * terms.length) / usualLength);
      for (const term of terms) {
        let counts = this.postings.get(term);
        if (!counts) this.postings.set(term, (counts = new Map()));
        counts.set(tool, (counts.get(tool) ?? 0) + count);
      }
    });
  }
}
