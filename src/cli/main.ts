#!/usr/bin/env node
import { STARTED_BY_PANNIER } from '../core/mcp/types.ts';
import { fail, toProblem } from '../protocol/problem.ts';
import { describeApproval, isAllowedByFlags } from './approval.ts';
import { Lifetime } from './lifetime.ts';
import { answerOnce } from './one-shot.ts';
import { parseArguments } from './options.ts';
import { Screen } from './screen.ts';
import { resolvePath, resolveRoot, settingsFrom } from './settings.ts';
import { openTerminal } from './terminal.ts';

// Node's warnings, such as that undici's proxy agent is experimental, give a user nothing to act on.
process.removeAllListeners('warning');

const { command, options } = parseArguments(process.argv);
const screen = new Screen(options.quiet);
const lifetime = new Lifetime();

async function run(): Promise<number> {
  if (command === 'serve') return startServer();
  const terminal = await openTerminal(options, screen, lifetime);
  if (command === 'chat') {
    if (options.prompt !== undefined) return answerOnce(terminal, options.prompt);
    return (await import('./interactive.ts')).chatInteractively(terminal);
  }
  const { reportServers, reportSetup, reportTools } = await import('./reports.ts');
  return { tools: reportTools, servers: reportServers, doctor: reportSetup }[command](terminal);
}

async function startServer(): Promise<number> {
  if (process.env[STARTED_BY_PANNIER])
    fail('own-server', 'Pannier does not connect to its own server.', 'Remove this entry from the config.');
  const { serve } = await import('../serve/server.ts');
  const config = options.config ?? process.env.MCP_CONFIG_PATH;
  const server = await serve({
    ...options,
    config: config && resolvePath(config),
    folders: options.root === undefined ? [] : [resolveRoot(options.root)],
    settings: settingsFrom(options),
    signal: lifetime.signal,
    log: (line) => screen.note(line),
    isAllowed: (request) => isAllowedByFlags(request, options),
    describeApproval: async (request) => (await describeApproval(request)).map(([text]) => text).join('\n'),
  });
  lifetime.beforeExit(server.dispose);
  await server.closed;
  return 0;
}

function report(error: unknown): number {
  if (lifetime.signal.aborted) return 1;
  const problem = toProblem(error);
  if (options.json && command !== 'serve') screen.json({ type: 'failed', problem });
  screen.problem(problem);
  if (options.debug && error instanceof Error) screen.note(error.stack ?? '', 'dim');
  return 1;
}

await lifetime.run(
  run()
    .catch(report)
    .finally(() => screen.clearStatus()),
);
