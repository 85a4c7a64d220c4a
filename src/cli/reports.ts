import { describeState } from '../core/listing-commands.ts';
import { unmatchedTools } from '../core/mcp/unmatched-tools.ts';
import { problemsOf } from '../core/server-problems.ts';
import { formatProblem } from '../protocol/problem.ts';
import type { ServerStatus, SetupCheck } from '../protocol/status.ts';
import { oneLine } from './printable.ts';
import type { Terminal } from './terminal.ts';

/** Learns every server's tools, starting only those with no cached list, and shows what is wrong with the config. */
export async function connect({ host, screen, lifetime }: Terminal): Promise<ServerStatus[]> {
  const config = await host.config();
  for (const problem of config.problems) screen.warnAhead(problem);
  const profile = (await host.models.profileFor(undefined))?.name;
  screen.status('Getting tools ready');
  await host.servers.listTools({ profile, start: true, signal: lifetime.signal });
  screen.clearStatus();
  const servers = host.servers.statuses().filter((server) => !server.profile || server.profile === profile);
  for (const problem of servers.flatMap((server) => unmatchedTools(server, config))) screen.warnAhead(problem);
  return servers;
}

export function warnOfServers({ screen }: Terminal, servers: ServerStatus[]): void {
  for (const problem of servers.flatMap(problemsOf)) screen.warnAhead(problem);
}

function explainState({ enabled, state }: ServerStatus): string {
  if (!enabled) return '';
  if (state.kind === 'untrusted') return '. Approve it when asked, or pass --trust.';
  return state.kind === 'failed' ? `. ${state.problem.message} ${state.problem.remedy}` : '';
}

async function exitCode({ host }: Terminal, servers: ServerStatus[]): Promise<number> {
  const config = await host.config();
  const problems = [...config.problems, ...servers.flatMap((server) => unmatchedTools(server, config))];
  return problems.length > 0 || servers.some(({ state }) => state.kind === 'failed') ? 1 : 0;
}

async function withTokens(
  { host }: Terminal,
  server: ServerStatus,
): Promise<(ServerStatus['tools'][number] & { tokens: number })[]> {
  const tokens = await host.toolTokens(server.id);
  return server.tools.map((tool) => ({ ...tool, tokens: tokens[tool.name] ?? 0 }));
}

/** `pannier servers`. */
export async function reportServers(terminal: Terminal): Promise<number> {
  const { host, screen, options } = terminal;
  await connect(terminal);
  const servers = await Promise.all(
    host.servers.statuses().map(async (server) => ({ ...server, tools: await withTokens(terminal, server) })),
  );
  if (options.json) screen.json(servers);
  else if (servers.length === 0) {
    const isBroken = (await host.config()).problems.length > 0;
    const remedy = isBroken
      ? 'Correct the config first.'
      : `Add one to ${options.config ?? 'mcp.json in this folder'}.`;
    screen.print(`No MCP servers are configured. ${remedy}`);
  } else {
    for (const server of servers) {
      const { id, state, profile, summary, file, line, tools, prompts, resources } = server;
      const tokens = tools.reduce((sum, tool) => sum + tool.tokens, 0);
      const off = tools.filter(({ enabled }) => !enabled).length;
      screen.table(
        `${id}${profile ? ` (profile ${profile})` : ''}: ${describeState(server)}${explainState(server)}`,
        [
          ['runs', summary],
          ['from', line ? `${file}:${line}` : file],
          ['tools', tools.length > 0 ? `${tools.length}${off ? ` (${off} off)` : ''}, ${tokens} tokens in all` : ''],
          ['detail', state.kind === 'failed' ? oneLine(state.problem.detail ?? '', 2000) : ''],
          ['prompts', prompts.map(({ name }) => name).join(', ')],
          ['resources', oneLine(resources.map(({ uri }) => uri).join(', '), 300)],
        ].filter(([, value]) => value),
      );
    }
  }
  return exitCode(terminal, servers);
}

/** `pannier tools`. */
export async function reportTools(terminal: Terminal): Promise<number> {
  const { options } = terminal;
  const servers = await connect(terminal);
  warnOfServers(terminal, servers);
  if (options.for === undefined) await showAllTools(terminal, servers);
  else await showToolsFor(terminal, options.for);
  return exitCode(terminal, servers);
}

async function showToolsFor({ host, screen, options }: Terminal, question: string): Promise<void> {
  const preview = await host.previewTools(question);
  if (options.json) return screen.json(preview);
  const { tools, totalTools, promptTokens } = preview;
  // Those that find and call other tools are offered too, but are not part of the total.
  const chosen = tools.filter(({ name, server }) => server || host.workspace.tools.some((tool) => tool.name === name));
  screen.table(
    `${chosen.length} of ${totalTools} tools, in a first request of about ${promptTokens} tokens`,
    tools.map(({ name, server, tokens }) => [name, server ?? 'built-in', `${tokens} tokens`]),
  );
}

async function showAllTools(terminal: Terminal, servers: ServerStatus[]): Promise<void> {
  const { host, screen, options } = terminal;
  const groups = [
    {
      server: undefined,
      tools: host.workspace.tools.map(({ name, description }) => ({
        name,
        description,
        enabled: true,
        tokens: undefined,
      })),
    },
    ...(await Promise.all(
      servers.map(async (server) => ({ server: server.id, tools: await withTokens(terminal, server) })),
    )),
  ];
  if (options.json) screen.json(groups.flatMap(({ server, tools }) => tools.map((tool) => ({ ...tool, server }))));
  else {
    for (const { server = 'built-in', tools } of groups) {
      if (tools.length === 0) continue;
      screen.table(
        server,
        tools.map(({ name, enabled, tokens, description }) => [
          name,
          enabled ? (tokens ? `${tokens} tokens` : '') : 'off',
          oneLine(description, 60),
        ]),
      );
    }
  }
}

/** `pannier doctor`. */
export async function reportSetup({ host, screen, options, lifetime }: Terminal): Promise<number> {
  const checks: SetupCheck[] = [];
  screen.status('Checking');
  for await (const check of host.checkSetup(lifetime.signal)) {
    checks.push(check);
    const { title, found, problem } = check;
    if (!options.json)
      screen.table(
        problem ? `✗ ${title}: ${formatProblem(problem)}` : `✓ ${title}: ${found ?? 'fine'}`,
        [],
        problem ? 'red' : 'green',
      );
    if (process.stderr.isTTY) screen.status('Checking');
  }
  if (options.json) screen.json(checks);
  return checks.some(({ problem }) => problem) ? 1 : 0;
}
