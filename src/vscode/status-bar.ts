import * as vscode from 'vscode';
import type { KnownModels } from './models/known.ts';
import type { Session } from './session.ts';

export function showStatusBar(session: Session, known: KnownModels): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('pannier.status', vscode.StatusBarAlignment.Right, 50);
  item.name = 'Pannier';
  item.command = { title: 'Open Pannier', command: 'pannier.chat.focus' };

  function draw(): void {
    const servers = session.hostIfLoaded?.servers.statuses().filter((server) => server.enabled) ?? [];
    const count = (kind: string): number => servers.filter((server) => server.state.kind === kind).length;
    const icon = count('starting') ? 'loading~spin' : count('failed') ? 'warning' : 'plug';
    const running = servers.length ? `${count('ready')}/${servers.length} MCP` : 'Pannier';
    const model = session.model ?? known.current;
    item.text = `$(${icon}) ${running}${model ? ` · ${model}` : ''}`;
    const lines = [
      'Pannier',
      `Model: ${model ?? 'automatic'}`,
      ...servers.map(({ id, state }) => `${id}: ${state.kind}`),
    ];
    item.tooltip = lines.join('\n');
    item.accessibilityInformation = { label: lines.join(', ') };
  }

  draw();
  item.show();
  return vscode.Disposable.from(item, session.onDidChange(draw), known.onDidChange(draw));
}
