import * as vscode from 'vscode';
import type { Problem } from '../protocol/problem.ts';

export interface ProblemAction {
  title: string;
  run(): Thenable<unknown>;
}

const command = (title: string, id: string, ...args: unknown[]): ProblemAction => ({
  title,
  run: () => vscode.commands.executeCommand(id, ...args),
});

/** The button that fixes a problem. */
export function actionFor({ code, file, line }: Problem): ProblemAction | undefined {
  if (file) return { title: 'Open config', run: () => openAtLine(file, line) };
  switch (code) {
    case 'ollama-unreachable':
      return command('Check setup', 'pannier.checkSetup');
    case 'no-model':
      return command('Pull a model', 'pannier.pullModel');
    case 'model-not-found':
      return command('Select model', 'pannier.selectModel');
    case 'unexpected':
      return command('Show logs', 'pannier.showLogs');
    default:
      return undefined;
  }
}

export function openAtLine(file: string, line = 1): Thenable<unknown> {
  const selection = new vscode.Range(line - 1, 0, line - 1, 0);
  return vscode.window.showTextDocument(vscode.Uri.file(file), { selection });
}
