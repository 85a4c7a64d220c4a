import type { Candidate } from './candidate.ts';
import { stemsOf } from './words.ts';

const NAME = /\w+(?:[.-]+\w+)*/g;
const COMPOUND = /[_.-]|[a-z][A-Z]/;
// A name that is also an ordinary word, such as "click", names a tool only when it is set apart.
const SET_APART = /[`#](\w+)|\b(?:use|using|call|run|tool) (?:the )?["']?(\w+)|\b(\w+)["']? tool\b/g;
const SAYS_NOTHING = ['mcp', 'server'];

/** The tools that a message calls by name, wherever in it. */
export function toolsNamedIn(text: string, tools: Candidate[]): Candidate[] {
  const lower = text.toLowerCase();
  const written = new Set(lower.match(NAME));
  const setApart = new Set([...lower.matchAll(SET_APART)].flat());
  const isNamed = (name: string): boolean => (COMPOUND.test(name) ? written : setApart).has(name.toLowerCase());
  return tools.filter((tool) => isNamed(tool.definition.name) || isNamed(tool.originalName));
}

export function serversNamedIn(text: string, servers: string[]): string[] {
  const said = new Set(stemsOf(text.toLowerCase()).concat(stemsOf(text)));
  return servers.filter((server) => {
    const name = stemsOf(server).filter((term) => !SAYS_NOTHING.includes(term));
    return name.length > 0 && name.every((term) => said.has(term));
  });
}
