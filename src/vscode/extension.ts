import * as vscode from 'vscode';
import { registerChat } from './chat/register.ts';
import { registerCommands } from './commands.ts';
import { KnownModels } from './models/known.ts';
import { registerPanel } from './panel/register.ts';
import { offerServe } from './serve-definition.ts';
import { watchConfig } from './servers/config-watcher.ts';
import { registerServersView } from './servers/view.ts';
import { Session } from './session.ts';
import { showStatusBar } from './status-bar.ts';

let session: Session | undefined;

/** Only registers: the core, Ollama and the servers are left alone until the user asks for something. */
export function activate(context: vscode.ExtensionContext): void {
  session = new Session(context);
  const known = new KnownModels(session);
  context.subscriptions.push(
    known,
    registerPanel(session),
    registerCommands(session),
    registerServersView(session),
    watchConfig(session),
    showStatusBar(session, known),
  );
  // Editors built on VS Code may lack these APIs, or throw from them. The panel needs none.
  for (const register of [registerChat, offerServe]) {
    try {
      context.subscriptions.push(register(session, known));
    } catch (error) {
      session.logs.write('pannier', `This editor has no Chat API that Pannier can use: ${String(error)}`);
    }
  }
}

/** VS Code waits for this, but not for subscriptions, so the servers are ended here. */
export async function deactivate(): Promise<void> {
  await session?.close();
}
