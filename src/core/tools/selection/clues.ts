import { shapeOf } from './shapes.ts';
import type { Scores, TermIndex } from './term-index.ts';
import { meaningsAt, type Wordings } from './thesaurus.ts';
import { carriesMeaning, stemsOf, termsOf } from './words.ts';

/** One thing that a message says or suggests, and how well each tool answers to it. */
export interface Clue {
  terms: string[];
  scores: Scores;
}

interface Idea {
  wordings: Wordings;
  weight: number;
}

/** Beside a word that the tool itself uses, which weighs 1. */
const WEIGHT = { phrase: 0.8, synonym: 0.7, shape: 0.6, resemblance: 0.5, insideValue: 0.25 };
const SHARE_FOR_SMALL_WORDS = 0.57;
const BONUS_FOR_SEVERAL_TERMS = 1.3;
const LOSS_FOR_REPEAT = 0.55;

export function cluesIn(text: string, index: TermIndex): Clue[] {
  const ideas = ideasIn(text, index).sort((a, b) => b.weight - a.weight);
  const seen = new Set<string>();
  const credited = new Map<string, number>();
  return ideas.flatMap(({ wordings, weight }) => {
    const key = wordings.join('|');
    if (seen.has(key)) return [];
    seen.add(key);
    const scores = bestOf(wordings, () => weight, index);
    // When several of the message's words lead to one of a tool's, the strongest counts in full and the rest for less.
    for (const [tool, score] of bestOf(wordings, (wording) => credited.get(wording.join()) ?? 0, index)) {
      scores.set(tool, Math.max(0, (scores.get(tool) ?? 0) - score * LOSS_FOR_REPEAT));
    }
    for (const wording of wordings) if (!credited.has(wording.join())) credited.set(wording.join(), weight);
    return scores.size > 0 ? [{ terms: wordings.flat(), scores }] : [];
  });
}

function ideasIn(text: string, index: TermIndex): Idea[] {
  const ideas: Idea[] = [];
  const note = (wordings: Wordings, weight: number): void => void ideas.push({ wordings, weight });
  const stems = text.split(/\s+/).flatMap((piece) => {
    const shape = shapeOf(piece);
    if (!shape) return stemsOf(piece);
    for (const hint of shape.hints.split(', ')) note(hint.split(' ').map(stemsOf), WEIGHT.shape);
    for (const term of termsOf(piece)) note([[term]], WEIGHT.insideValue);
    return stemsOf(shape.word);
  });
  stems.forEach((stem, place) => {
    const meanings = meaningsAt(stems, place);
    for (const { wordings, words } of meanings) {
      // A word of many meanings says less about each.
      const weight = words.length > 1 ? WEIGHT.phrase : WEIGHT.synonym / meanings.length ** 0.25;
      note(wordings, words.some(carriesMeaning) ? weight : weight * SHARE_FOR_SMALL_WORDS);
    }
    if (!carriesMeaning(stem)) return;
    if (index.scores(stem)) note([[stem]], 1);
    else
      note(
        index.resembling(stem).map((term) => [term]),
        WEIGHT.resemblance,
      );
    // "Work log" for "worklog".
    const joined = stems.slice(place, place + 2).join('');
    if (index.scores(joined)) note([[joined]], 1);
  });
  return ideas;
}

function bestOf(wordings: Wordings, weightOf: (wording: string[]) => number, index: TermIndex): Scores {
  const best: Scores = new Map();
  for (const wording of wordings) {
    const [first, ...others] = wording.map((term) => index.scores(term));
    const weight = weightOf(wording) * (others.length ? BONUS_FOR_SEVERAL_TERMS : 1);
    if (!first || weight === 0) continue;
    for (const [tool, score] of first) {
      if (others.every((scores) => scores?.has(tool))) best.set(tool, Math.max(best.get(tool) ?? 0, score * weight));
    }
  }
  return best;
}
