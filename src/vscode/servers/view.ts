import * as vscode from 'vscode';
import type { Host } from '../../core/host.ts';
import { debounce } from '../debounce.ts';
import { openAtLine } from '../lines.ts';
import { reporting } from '../notify.ts';
import type { Session } from '../session.ts';
import type { Row } from './rows.ts';

const SETTLE_MS = 100;

/** The Servers view. VS Code asks for its rows only while it is on screen. */
export function registerServersView(session: Session): vscode.Disposable {
  const changed = new vscode.EventEmitter<void>();
  // VS Code drops a click that lands during a refresh, so a burst of changes makes only one.
  const refreshSoon = debounce(SETTLE_MS, () => changed.fire());
  const view = vscode.window.createTreeView<Row>('pannier.servers', {
    manageCheckboxStateManually: true,
    treeDataProvider: {
      onDidChangeTreeData: changed.event,
      getTreeItem: (row) => row,
      getChildren: async (row) => (row ? row.children : (await import('./rows.ts')).rowsOf(await session.host())),
    },
  });

  const actions: Record<string, (host: Host, key: string) => unknown> = {
    startServer: (host, id) => host.servers.start(id),
    stopServer: (host, id) => host.servers.stop(id),
    restartServer: (host, id) => host.servers.restart(id),
    signOut: (host, id) => host.servers.signOut(id),
    revokeTrust: (host, id) => host.servers.revokeTrust(id),
    revokeApproval: (host, key) => host.approvals.delete(key),
    showServerLog: (_host, id) => session.logs.show(id),
    openServerConfig(host, id) {
      const server = host.servers.statuses().find((status) => status.id === id);
      return server && openAtLine(server.file, server.line);
    },
  };
  const act = async (action: (host: Host) => unknown): Promise<void> => {
    await reporting(async () => action(await session.host()));
    refreshSoon();
  };

  return vscode.Disposable.from(
    view,
    changed,
    refreshSoon,
    session.onDidChange(refreshSoon),
    // Approvals are also granted in chats and in other windows, which tell nobody.
    view.onDidChangeVisibility(({ visible }) => visible && refreshSoon()),
    view.onDidChangeCheckboxState(async ({ items }) => {
      for (const [{ key, tool }, state] of items) {
        await act((host) => host.servers.setEnabled(key, state === vscode.TreeItemCheckboxState.Checked, tool));
      }
    }),
    ...Object.entries(actions).map(([name, action]) =>
      vscode.commands.registerCommand(`pannier.${name}`, (row?: Row) => row && act((host) => action(host, row.key))),
    ),
  );
}
