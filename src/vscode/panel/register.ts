import * as vscode from 'vscode';
import type { Session } from '../session.ts';
import type { Panel } from './panel.ts';

const VIEW = 'pannier.chat';

/** Loads nothing until the view is shown or one of its commands runs. */
export function registerPanel(session: Session): vscode.Disposable {
  let loading: Promise<Panel> | undefined;
  const load = (): Promise<Panel> => (loading ??= import('./panel.ts').then(({ Panel }) => new Panel(session)));
  const reveal = async (): Promise<Panel> => {
    await vscode.commands.executeCommand(`${VIEW}.focus`);
    return load();
  };
  return vscode.Disposable.from(
    vscode.window.registerWebviewViewProvider(
      VIEW,
      { resolveWebviewView: async (view) => (await load()).show(view) },
      { webviewOptions: { retainContextWhenHidden: true } },
    ),
    vscode.commands.registerCommand('pannier.newChat', async () => (await reveal()).newChat()),
    vscode.commands.registerCommand('pannier.history', async () => (await reveal()).showHistory()),
    vscode.commands.registerCommand('pannier.exportChat', async () => (await load()).exportChat()),
    // The Explorer passes the clicked item and the whole selection; the editor's menu passes only its file.
    vscode.commands.registerCommand('pannier.ask', async (_clicked: unknown, selected: unknown) => {
      const editor = vscode.window.activeTextEditor;
      (await reveal()).ask(Array.isArray(selected) ? selected : editor);
    }),
    { dispose: () => void loading?.then((panel) => panel.dispose()) },
  );
}
