import { parametersOf, type Candidate, type Parameter } from './candidate.ts';
import type { TermIndex } from './term-index.ts';
import { stemsOf, termsOf } from './words.ts';

// All are stems.
const IDENTIFIERS = ['id', 'uid', 'uuid', 'ref', 'index'];
const LOOKUPS = ['search', 'list', 'find', 'get', 'resolv', 'lookup'];

/** Tools of the same server that have to run first, since they give out an identifier that no user would know. */
export function companionsOf(tool: Candidate, { tools, names }: TermIndex): Candidate[] {
  const needs = identifiersNeededBy(tool);
  return needs.flatMap((need) => {
    const fitOf = judgeSources(tool, need);
    const sources = tools
      .map((other, place) => ({ other, fit: other.server === tool.server ? fitOf(other, names[place] ?? []) : 0 }))
      .filter(({ fit }) => fit > 0)
      .sort((a, b) => b.fit - a.fit || a.other.tokens - b.other.tokens);
    // A source that needs a further identifier only moves the problem.
    const atHand = ({ name }: Parameter): boolean => name !== need.name && needs.some((own) => own.name === name);
    return sources.find(({ other }) => identifiersNeededBy(other).every(atHand))?.other ?? [];
  });
}

/** How sure it is that another tool gives out what this one needs, from 0 to 4. */
function judgeSources(tool: Candidate, need: Parameter): (other: Candidate, name: string[]) => number {
  const prose = `${need.text} ${tool.fullDescription}`;
  const origin = termsOf(/\bfrom\b([^,.]*)/.exec(need.text)?.[1] ?? '').at(-1);
  const named = termsOf(need.name).filter((term) => !IDENTIFIERS.includes(term));
  const subjects = named.length > 0 ? named : termsOf(tool.originalName).slice(-1);
  return (other, name) => {
    const subject = name.at(-1) ?? '';
    if (name.length > 1 && prose.includes(other.originalName)) return 4;
    if (subject === origin) return 3;
    if (subjects.includes(subject) && name.some((term) => LOOKUPS.includes(term))) return 2;
    return subject === 'search' ? 1 : 0;
  };
}

function identifiersNeededBy(tool: Candidate): Parameter[] {
  return parametersOf(tool.definition.parameters).filter(
    ({ name, text, required }) =>
      required && (IDENTIFIERS.includes(stemsOf(name).at(-1) ?? '') || /\b(?:reference|id) from\b/i.test(text)),
  );
}
