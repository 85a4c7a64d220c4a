import { existsSync } from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import type { Problem } from '../protocol/problem.ts';
import { openAtLine } from './lines.ts';

interface ProblemAction {
  title: string;
  run(): Thenable<unknown>;
}

const command = (title: string, id: string, ...args: unknown[]): ProblemAction => ({
  title,
  run: () => vscode.commands.executeCommand(id, ...args),
});

function reachOllama(): ProblemAction {
  if (vscode.workspace.getConfiguration('pannier').get('ollama.url'))
    return command('Open settings', 'pannier.openSettings');
  const shellPath = (process.env.PATH ?? '')
    .split(path.delimiter)
    .map((folder) => path.join(folder, process.platform === 'win32' ? 'ollama.exe' : 'ollama'))
    .find((file) => path.isAbsolute(file) && existsSync(file));
  if (!shellPath) return command('Get Ollama', 'vscode.open', 'https://ollama.com/download');
  const terminal = { name: 'Ollama', shellPath, shellArgs: ['serve'] };
  return { title: 'Start Ollama', run: async () => vscode.window.createTerminal(terminal).show(true) };
}

/** The button that fixes a problem. */
export function actionFor({ code, file, line }: Problem): ProblemAction | undefined {
  switch (code) {
    case 'ollama-unreachable':
      return reachOllama();
    case 'ollama-unauthorised':
      return command('Set headers', 'pannier.setOllamaHeaders');
    case 'no-model':
      return command('Pull a model', 'pannier.pullModel');
    case 'model-not-found':
      return command('Select model', 'pannier.selectModel');
    case 'no-servers':
      return command('Add server', 'pannier.addServer');
    case 'server-untrusted':
    case 'sign-in-needed':
    case 'sign-in-failed':
    case 'input-needed':
      return command('Connect', 'pannier.connect');
    case 'restricted-mode':
      return command('Manage Workspace Trust', 'workbench.trust.manage');
    case 'unexpected':
      return command('Show logs', 'pannier.showLogs');
    default:
      return file ? { title: `Open ${path.basename(file)}`, run: () => openAtLine(file, line) } : undefined;
  }
}
