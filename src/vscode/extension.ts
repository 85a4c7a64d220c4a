import * as vscode from 'vscode';
import { registerPanel } from './panel/register.ts';
import { Session } from './session.ts';

let session: Session | undefined;

export function activate(context: vscode.ExtensionContext): void {
  session = new Session(context);
  context.subscriptions.push(registerPanel(session));
}

/** VS Code waits for this, but not for subscriptions, so the servers are ended here. */
export async function deactivate(): Promise<void> {
  await session?.close();
}
