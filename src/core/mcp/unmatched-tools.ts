import type { Problem } from '../../protocol/problem.ts';
import type { ServerStatus } from '../../protocol/status.ts';
import { quoted } from '../config/printable.ts';
import type { Config } from '../config/types.ts';

const MOST_NAMES = 10;

function listed(names: string[]): string {
  return names.slice(0, MOST_NAMES).map(quoted).join(', ') + (names.length > MOST_NAMES ? ', …' : '');
}

/** Names in `includeTools` that the server does not have: one problem, or none. */
export function unmatchedTools({ id, enabled, tools, file, line }: ServerStatus, { servers }: Config): Problem[] {
  const names = tools.map(({ name }) => name);
  const unmatched = servers.find((server) => server.id === id)?.includeTools?.filter((name) => !names.includes(name));
  if (!enabled || names.length === 0 || !unmatched?.length) return [];
  const message = `The server ${id} has no tool called ${listed(unmatched)}.`;
  const remedy = `Correct its "includeTools". It has ${listed(names)}.`;
  return [{ code: 'config-invalid', message, remedy, file, line }];
}
