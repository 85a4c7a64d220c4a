import { fail } from '../../protocol/problem.ts';
import type { ServerStatus } from '../../protocol/status.ts';
import { describeServer } from '../config/describe.ts';
import { fingerprint } from '../config/fingerprint.ts';
import type { ServerConfig } from '../config/types.ts';
import type { Permissions } from './permissions.ts';
import type { Server } from './server.ts';
import type { ListedTool, ServerTool } from './types.ts';

const lastOffered = new WeakMap<ListedTool[], { config: ServerConfig; tools: ServerTool[] }>();

/** The enabled tools: the same array until something in it changes, so that callers can keep what they derive from it. */
export function toolsOf({ config, cache: { listing } }: Server, permissions: Permissions): ServerTool[] {
  const enabled = listing.tools.filter(({ name }) => permissions.isEnabled(config, name));
  const last = lastOffered.get(listing.tools);
  const isAlike = last?.config === config && last.tools.length === enabled.length;
  if (isAlike && last.tools.every(({ name }, index) => name === enabled[index]?.name)) return last.tools;
  const tools = enabled.map((tool) => ({ ...tool, server: config }));
  lastOffered.set(listing.tools, { config, tools });
  return tools;
}

/** A call is checked and approved against a cached definition, and must not run under another. */
export function liveTool(approved: ServerTool, offered: ServerTool[]): ServerTool {
  const essence = (tool: ServerTool): string =>
    fingerprint([tool.server.fingerprint, tool.inputSchema, tool.annotations]);
  const live = offered.find(({ name }) => name === approved.name);
  if (live && essence(live) === essence(approved)) return live;
  const message = `The tool "${approved.name}" ${live ? 'has changed' : 'is no longer offered'}, so it was not run.`;
  fail('tool-changed', message, 'Ask again, to use the tools as they are now.');
}

export function statusOf({ config, state, cache }: Server, permissions: Permissions): ServerStatus {
  const trusted = permissions.isTrusted(config);
  const { tools, prompts, resources } = trusted ? cache.listing : { tools: [], prompts: [], resources: [] };
  return {
    id: config.id,
    name: config.name,
    state: trusted ? state : { kind: 'untrusted' },
    enabled: permissions.isEnabled(config),
    file: config.origin.file,
    line: config.origin.line,
    summary: describeServer(config),
    profile: config.profile,
    tools: tools.map(({ name, description }) => ({ name, description, enabled: permissions.isEnabled(config, name) })),
    prompts,
    resources,
  };
}
