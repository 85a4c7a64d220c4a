// `/tools`, `/servers` and `/model`.
import type { ServerStatus } from '../protocol/status.ts';
import { code, escaped } from './chat/markdown.ts';
import { textResult, type CommandResult, type Invocation } from './command.ts';

export async function listTools(invocation: Invocation): Promise<CommandResult> {
  const groups = (await serversInUse(invocation)).map(({ id, enabled, tools }) => ({
    id,
    tools: enabled ? tools.filter((tool) => tool.enabled) : [],
  }));
  const all = [{ id: 'Built in', tools: invocation.host.workspace.tools }, ...groups];
  return textResult(
    all.map(({ id, tools }) => `- **${escaped(id)}**: ${tools.map(({ name }) => code(name)).join(', ') || 'none yet'}`),
  );
}

export function describeState({ enabled, state }: ServerStatus): string {
  if (!enabled) return 'switched off';
  if (state.kind === 'untrusted') return 'not trusted';
  return state.kind === 'stopped' ? 'starts on first use' : state.kind;
}

export async function listServers(invocation: Invocation): Promise<CommandResult> {
  const lines = (await serversInUse(invocation)).map((server) => {
    const { id, state, tools, file } = server;
    const problem = state.kind === 'failed' ? `. ${escaped(`${state.problem.message} ${state.problem.remedy}`)}` : '';
    return `- **${escaped(id)}**: ${describeState(server)}, ${tools.length} tools, from ${code(file)}${problem}`;
  });
  return textResult(lines.length ? lines : ['No MCP server is configured. Add one to `mcp.json`.']);
}

export async function chooseModel({ host, argument, options }: Invocation): Promise<CommandResult> {
  if (argument) return { kind: 'model', model: (await host.models.current(argument)).name };
  const current = await host.models.current(options.model).catch(() => undefined);
  const lines = (await host.models.list()).map((model) => {
    const marks = (['tools', 'vision', 'thinking', 'cloud', 'loaded'] as const).filter((mark) => model[mark]);
    return `- ${code(model.name)} ${[...marks, ...(model.name === current?.name ? ['**in use**'] : [])].join(', ')}`;
  });
  return textResult(
    lines.length
      ? lines
      : [`No model is installed. Get one with ${code(`ollama pull ${host.models.suggest().name}`)}.`],
  );
}

async function serversInUse({ host, options }: Invocation): Promise<ServerStatus[]> {
  const inUse = (await host.models.profileFor(options.model))?.name;
  return host.servers.statuses().filter(({ profile }) => !profile || profile === inUse);
}
