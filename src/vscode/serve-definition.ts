import * as vscode from 'vscode';
import type { Session } from './session.ts';
import { usersOllamaUrl } from './settings.ts';

/** Offers `pannier serve` to VS Code's own agent. It is in no config file, so Pannier never connects to it. */
export function offerServe({ context, onDidChange }: Session): vscode.Disposable {
  const changed = new vscode.EventEmitter<void>();
  let url = usersOllamaUrl();
  const listener = onDidChange(() => {
    if (url === usersOllamaUrl()) return;
    url = usersOllamaUrl();
    changed.fire();
  });
  const provider = vscode.lm.registerMcpServerDefinitionProvider('pannier.serve', {
    onDidChangeMcpServerDefinitions: changed.event,
    provideMcpServerDefinitions() {
      const definition = new vscode.McpStdioServerDefinition(
        'Pannier local models',
        process.execPath,
        // VS Code starts it with any chat message, just to list its tools.
        [context.asAbsolutePath('dist/cli.js'), 'serve', '--no-preload'],
        { ELECTRON_RUN_AS_NODE: '1', ...(url && { OLLAMA_HOST: url }) },
        context.extension.packageJSON.version,
      );
      // Away from the workspace, whose .env would otherwise be read.
      definition.cwd = context.extensionUri;
      return [definition];
    },
  });
  return vscode.Disposable.from(provider, listener, changed);
}
