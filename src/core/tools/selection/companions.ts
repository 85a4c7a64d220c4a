import { parametersOf, type Candidate, type Parameter } from './candidate.ts';
import { stemsOf, termsOf } from './words.ts';

const IDENTIFIERS = ['id', 'uid', 'uuid', 'ref', 'reqid', 'index'];
const LOOKUPS = ['search', 'list', 'find', 'resolv', 'lookup'];

/** Tools of the same server that have to run first, since they give out an identifier that no user would know. */
export function companionsOf(tool: Candidate, tools: Candidate[]): Candidate[] {
  const needs = identifiersNeededBy(tool);
  const siblings = tools.filter((other) => other.server === tool.server && other !== tool);
  return needs.flatMap((need) => {
    const fitOf = judgeSources(tool, need);
    const sources = siblings.map((other) => ({ other, fit: fitOf(other) })).filter(({ fit }) => fit > 0);
    // A source that needs an identifier of its own only moves the problem.
    const usable = ({ name }: Parameter): boolean => name !== need.name && needs.some((own) => own.name === name);
    sources.sort((a, b) => b.fit - a.fit || a.other.tokens - b.other.tokens);
    return sources.find(({ other }) => identifiersNeededBy(other).every(usable))?.other ?? [];
  });
}

/** How sure it is that another tool gives out what this one needs, from 0 to 4. */
function judgeSources(tool: Candidate, need: Parameter): (other: Candidate) => number {
  const ownName = termsOf(tool.originalName);
  const named = termsOf(need.name).filter((term) => !IDENTIFIERS.includes(term));
  const origin = termsOf(/\bfrom\b([^,.]*)/.exec(need.text)?.[1] ?? '').at(-1);
  const prose = `${need.text} ${tool.fullDescription}`;
  return (other) => {
    const name = termsOf(other.originalName);
    if (name.length > 1 && prose.includes(other.originalName)) return 4;
    if (origin && name.at(-1) === origin) return 3;
    if (!name.some((term) => LOOKUPS.includes(term))) return 0;
    if ((named.length > 0 ? named : ownName.slice(-1)).includes(name.at(-1) ?? '')) return 2;
    return name.at(-1) === 'search' ? 1 : 0;
  };
}

function identifiersNeededBy(tool: Candidate): Parameter[] {
  return parametersOf(tool.definition.parameters).filter(
    ({ name, text, required }) =>
      required && (IDENTIFIERS.includes(stemsOf(name).at(-1) ?? '') || /\breference from\b/.test(text)),
  );
}
