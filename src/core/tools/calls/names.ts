import { wordsIn } from './spelling.ts';

interface NamedTool {
  name: string;
  originalName: string;
  server?: string;
}

const MAX_NAME_LENGTH = 200;
const MAX_CHOICES = 5;
const NAMESPACE = /^.*(?:[.:/]|__)(?=.)/;

/**
 * Finds the tool that a model meant. Only another spelling or namespace resolves: a name that is merely close
 * may be a different action (`unlock` and `lock`), so it earns suggestions.
 */
export function resolveName(
  written: string,
  tools: NamedTool[],
  offered: ReadonlySet<string>,
): { name: string } | { choices: string[] } {
  if (tools.some(({ name }) => name === written)) return { name: written };
  // Harmony leaks its channel marker into the name.
  const cleaned = written.slice(0, MAX_NAME_LENGTH).replace(/<\|.*/s, '').trim();
  const whole = fold(cleaned);
  const last = fold(cleaned.replace(NAMESPACE, ''));
  if (!whole) return { choices: [] };
  const qualified = ({ name, originalName, server = '' }: NamedTool): string[] => [
    fold(name),
    fold(server + originalName),
  ];
  const prefix = wordsIn(NAMESPACE.exec(cleaned)?.[0] ?? '').join(' ');
  const isNamed = ({ server }: NamedTool): boolean =>
    !!server && ` ${prefix} `.includes(` ${wordsIn(server).join(' ')} `);
  // A call addressed to one server never goes to another.
  const addressed = prefix ? tools.filter(isNamed) : [];
  const unprefixed = fold(cleaned.replace(/^(?:functions?|tools?|mcp|default_api)(?:[.:/]|_+)/i, ''));
  const searches = [
    () => tools.filter((tool) => [...qualified(tool), fold(tool.originalName)].includes(whole)),
    () => tools.filter((tool) => qualified(tool).includes(unprefixed)),
    () =>
      (addressed.length ? addressed : tools).filter(({ name, originalName }) =>
        [name, originalName, originalName.replace(NAMESPACE, '')].map(fold).includes(last),
      ),
  ];
  for (const search of searches) {
    const found = search().map(({ name }) => name);
    const seen = found.filter((name) => offered.has(name));
    const [name, ...others] = seen.length ? seen : found;
    if (name) return others.length ? { choices: [name, ...others].slice(0, MAX_CHOICES) } : { name };
  }
  return { choices: similarNames(cleaned, tools, offered) };
}

function fold(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
}

function similarNames(written: string, tools: NamedTool[], offered: ReadonlySet<string>): string[] {
  const stemsOf = (name: string): Set<string> => new Set(wordsIn(name).map((word) => word.slice(0, 4)));
  const wanted = stemsOf(written);
  return tools
    .map(({ name }) => {
      const stems = stemsOf(name);
      const shared = [...stems].filter((stem) => wanted.has(stem)).length;
      return { name, score: shared && (2 * shared) / (stems.size + wanted.size) + (offered.has(name) ? 0.1 : 0) };
    })
    .filter(({ score }) => score >= 0.45)
    .sort((a, b) => b.score - a.score)
    .slice(0, MAX_CHOICES)
    .map(({ name }) => name);
}
