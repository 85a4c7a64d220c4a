import * as vscode from 'vscode';
import type { Session } from '../session.ts';
import { panelPage } from './page.ts';

export function registerPanel(session: Session): vscode.Disposable {
  const dist = vscode.Uri.joinPath(session.context.extensionUri, 'dist');
  return vscode.window.registerWebviewViewProvider('pannier.chat', {
    resolveWebviewView({ webview }) {
      const address = (file: string): string => webview.asWebviewUri(vscode.Uri.joinPath(dist, file)).toString();
      webview.options = { enableScripts: true, localResourceRoots: [dist] };
      webview.html = panelPage({
        script: address('webview.js'),
        style: address('webview.css'),
        origin: webview.cspSource,
      });
    },
  });
}
