import * as vscode from 'vscode';
import { fail } from '../../protocol/problem.ts';
import { counted } from '../../protocol/wording.ts';
import { inform, showProblem } from '../notify.ts';
import type { Session } from '../session.ts';

export async function connect(session: Session): Promise<void> {
  const { problems } = await session.reloadConfig();
  const { servers } = await session.host();
  if (problems[0]) showProblem(problems[0]);
  await vscode.window.withProgress({ title: 'Connecting MCP servers', location: vscode.ProgressLocation.Window }, () =>
    servers.startAll(),
  );

  const enabled = servers.statuses().filter((server) => server.enabled);
  const ready = enabled.filter((server) => server.state.kind === 'ready');
  const tools = ready.flatMap((server) => server.tools).filter((tool) => tool.enabled);
  for (const { state } of enabled) if (state.kind === 'failed') showProblem(state.problem);
  if (ready.length)
    inform(
      `Connected ${ready.length} of ${counted(enabled.length, 'MCP server')}, with ${counted(tools.length, 'tool')}.`,
    );
  if (!vscode.workspace.isTrusted) {
    fail('restricted-mode', "A workspace's servers do not start in Restricted Mode.", 'Trust the workspace first.');
  }
  if (!enabled.length && !problems.length) fail('no-servers', 'No MCP server is set up and switched on.', 'Add one.');
}
