import type { JsonObject } from '../../protocol/tools.ts';

// Quotes group words. A backslash escapes nothing, so that Windows paths stay whole.
const WORD = /(?:[^\s"']|"[^"]*"|'[^']*')+/g;

/** The config entry for an address or a command line; undefined when it is empty or a quote is left open. */
export function entryFor(typed: string): JsonObject | undefined {
  const text = typed.trim();
  if (/^https?:\/\/\S+$/i.test(text)) return { type: 'http', url: text };
  if (/^wss?:\/\/\S+$/i.test(text)) return { type: 'ws', url: text };
  if (text.replace(WORD, '').trim()) return undefined;
  const [command, ...args] = (text.match(WORD) ?? []).map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'));
  return command ? { command, args } : undefined;
}
