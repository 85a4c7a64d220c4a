import * as vscode from 'vscode';
import type { ServerConfig } from '../../core/config/types.ts';
import type { Host } from '../../core/host.ts';
import { formatProblem } from '../../protocol/problem.ts';
import type { ServerState, ServerStatus } from '../../protocol/status.ts';
import { counted, dotted } from '../../protocol/wording.ts';

export interface Row extends vscode.TreeItem {
  /** What the row's actions work on: a server's id, or an approval's key. */
  key: string;
  tool?: string;
  children?: Row[];
}

const { Collapsed, Expanded, None } = vscode.TreeItemCollapsibleState;
const icon = (id: string, colour?: string): vscode.ThemeIcon =>
  new vscode.ThemeIcon(id, colour ? new vscode.ThemeColor(colour) : undefined);

const STATES: Record<ServerState['kind'], { text: string; icon: vscode.ThemeIcon; can: string }> = {
  untrusted: { text: 'not approved', icon: icon('shield'), can: 'startable' },
  stopped: { text: 'stopped', icon: icon('circle-large-outline'), can: 'startable' },
  starting: { text: 'starting', icon: icon('loading~spin'), can: 'running' },
  ready: { text: 'running', icon: icon('pass-filled', 'testing.iconPassed'), can: 'running' },
  failed: { text: 'failed', icon: icon('error', 'errorForeground'), can: 'startable' },
};

function checkbox(on: boolean, what: string): vscode.TreeItem['checkboxState'] {
  const { Checked, Unchecked } = vscode.TreeItemCheckboxState;
  return { state: on ? Checked : Unchecked, tooltip: `Switch this ${what} ${on ? 'off' : 'on'}` };
}

function group(key: string, label: string, children: Row[], collapsibleState = Collapsed): Row[] {
  const row = { key, id: `${label}:${key}`, label, description: String(children.length), children, collapsibleState };
  return children.length ? [row] : [];
}

function contentsOf(server: ServerStatus, tokens: Record<string, number>): Row[] {
  const { id: key, state } = server;
  const tools = server.tools.map(({ name, description, enabled }) => ({
    key,
    tool: name,
    label: name,
    description: Object.hasOwn(tokens, name) && counted(tokens[name] ?? 0, 'token'),
    tooltip: description,
    checkboxState: checkbox(enabled, 'tool'),
  }));
  const prompts = server.prompts.map(({ name, description }) => ({
    key,
    label: name,
    description,
    iconPath: icon('comment'),
  }));
  const resources = server.resources.map(({ name, uri }) => ({
    key,
    label: name,
    description: uri,
    iconPath: icon('file'),
  }));
  return [
    ...(state.kind === 'failed' ? [{ key, label: state.problem.message, tooltip: formatProblem(state.problem) }] : []),
    ...group(key, 'Tools', tools, Expanded),
    ...group(key, 'Prompts', prompts),
    ...group(key, 'Resources', resources),
  ];
}

function serverRow(server: ServerStatus, config: ServerConfig | undefined, tokens: Record<string, number>): Row {
  const { id, state, enabled, profile } = server;
  const look = STATES[state.kind];
  const source = vscode.workspace.asRelativePath(server.file);
  const cost = Object.entries(tokens)
    .filter(([name]) => server.tools.some((tool) => tool.name === name && tool.enabled))
    .reduce((sum, [, count]) => sum + count, 0);
  const children = contentsOf(server, tokens);
  const join = (separator: string, ...parts: unknown[]): string => parts.filter(Boolean).join(separator);
  return {
    key: id,
    id: `server:${id}`,
    label: id,
    description: dotted(
      enabled ? look.text : 'off',
      cost && counted(cost, 'token'),
      config?.origin.scope === 'user' ? 'user config' : source,
    ),
    tooltip: join(
      '\n',
      server.summary,
      `From ${source}`,
      profile && `Only for the profile ${profile}`,
      state.kind === 'failed' && formatProblem(state.problem),
    ),
    iconPath: enabled ? look.icon : icon('circle-slash'),
    // What its config switches off is switched on there.
    checkboxState: config?.disabled ? undefined : checkbox(enabled, 'server'),
    contextValue: join(
      ' ',
      'server',
      enabled && look.can,
      (config?.transport.type !== 'stdio' || config.inputs?.length) && 'credentials',
      config?.origin.scope === 'workspace' && state.kind !== 'untrusted' && 'approved',
    ),
    collapsibleState: children.length ? Collapsed : None,
    children,
  };
}

export async function rowsOf(host: Host): Promise<Row[]> {
  const configs = new Map((await host.config()).servers.map((server) => [server.id, server]));
  const servers = await Promise.all(
    host.servers
      .statuses()
      .map(async (server) => serverRow(server, configs.get(server.id), await host.toolTokens(server.id))),
  );
  const approvals = (await host.approvals.list()).map((approval) => ({
    ...approval,
    contextValue: 'approval',
    iconPath: icon('unlock'),
  }));
  return [...servers, ...group('', 'Always allowed', approvals, Expanded)];
}
