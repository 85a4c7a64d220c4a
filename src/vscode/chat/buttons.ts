import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import { reporting } from '../notify.ts';

const PRESS = 'pannier.pressChatButton';

/** Buttons for responses. VS Code stores them with the chat, so each carries only an id that dies with the window. */
export class Buttons {
  private readonly actions = new Map<string, () => unknown>();
  private readonly command = vscode.commands.registerCommand(PRESS, (id: string) =>
    reporting(() => this.actions.get(id)?.()),
  );

  make(title: string, action: () => unknown): vscode.Command {
    const id = randomUUID();
    this.actions.set(id, action);
    return { title, command: PRESS, arguments: [id] };
  }

  dispose(): void {
    this.command.dispose();
  }
}
