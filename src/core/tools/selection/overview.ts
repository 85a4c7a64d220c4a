import { estimateTokens, takeTokens } from '../../ollama/tokens.ts';
import type { Candidate } from './candidate.ts';
import { termsOf, wordsOf } from './words.ts';

const ANY_TOOL_SAYS = `get list create update delete add remove set read write search find retrieve post patch put api
mcp tool all new run start stop open close toggle`;
const MOST_KEYWORDS = 6;
const MOST_TOKENS_EACH = 20;
const LEAST_TOKENS_EACH = 2;
const HEADING = 'find_tools covers: ';
const SEPARATOR = '; ';

/** What each server is for, tersely: in its own words if it has any, else in those that its tools' names use most. */
export function describeServers(candidates: Candidate[], maxTokens: number): string {
  const servers = [...new Set(candidates.map(({ server }) => server))].map((name) => ({
    name: name.replace(/\s+/g, ' '),
    purpose: purposeOf(candidates.filter(({ server }) => server === name)),
  }));
  for (let each = MOST_TOKENS_EACH; each >= LEAST_TOKENS_EACH; each--) {
    const lines = servers.map(({ name, purpose }) => [name, wholeWords(purpose, each)].filter(Boolean).join(': '));
    const overview = HEADING + lines.join(SEPARATOR);
    if (estimateTokens(overview) <= maxTokens) return overview;
  }
  return wholeWords(HEADING + servers.map(({ name }) => name).join(SEPARATOR), maxTokens);
}

function purposeOf(tools: Candidate[]): string {
  const [{ about, server } = { about: '', server: '' }] = tools;
  const known = new Set(termsOf(`${ANY_TOOL_SAYS} ${server} server`));
  // A title such as "Memory MCP Server" says no more than the name.
  if (termsOf(about).some((term) => !known.has(term))) return about.replace(/\s+/g, ' ').trim();
  const uses = new Map<string, { word: string; count: number }>();
  for (const word of tools.flatMap(({ originalName }) => wordsOf(originalName))) {
    const [term] = termsOf(word);
    if (term === undefined || known.has(term)) continue;
    const use = uses.get(term) ?? { word: word.toLowerCase(), count: 0 };
    uses.set(term, { ...use, count: use.count + 1 });
  }
  const commonest = [...uses.values()].sort((a, b) => b.count - a.count).slice(0, MOST_KEYWORDS);
  return commonest.map(({ word }) => word).join(' ');
}

function wholeWords(text: string, tokens: number): string {
  const start = takeTokens(text, tokens);
  return start === text ? text : start.replace(/[\s,;:]+\S*$|^\w*$/, '');
}
