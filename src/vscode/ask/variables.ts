import path from 'node:path';
import * as vscode from 'vscode';
import type { InputRequest } from '../../core/config/types.ts';
import { withoutLinks } from '../notify.ts';

export async function askInput(request: InputRequest): Promise<string | undefined> {
  const { server, description, options, password } = request;
  const common = { title: `The server ${server} needs a value`, ignoreFocusOut: true };
  if (!options) {
    return vscode.window.showInputBox({
      ...common,
      prompt: withoutLinks(description),
      value: request.default,
      password,
    });
  }
  const defaultFirst = options.toSorted((a, b) => +(b.value === request.default) - +(a.value === request.default));
  return (await vscode.window.showQuickPick(defaultFirst, { ...common, placeHolder: description }))?.value;
}

/** The `${...}` variables of a config that only the editor knows. */
export async function editorVariable(name: string, argument = '', args?: unknown): Promise<string | undefined> {
  if (name === 'config') {
    // Never the workspace's value, which could choose what a server runs without being shown.
    const levels = vscode.workspace.getConfiguration().inspect(argument);
    return textOf(levels?.globalValue ?? levels?.defaultValue);
  }
  if (name === 'command') return textOf(await vscode.commands.executeCommand(argument, args));
  if (name === 'execPath') return process.execPath;

  const editor = vscode.window.activeTextEditor;
  if (!editor) return undefined;
  const { document, selection } = editor;
  const file = path.parse(document.fileName);
  const relativeFile = path.normalize(vscode.workspace.asRelativePath(document.uri, false));
  const values = new Map([
    ['file', document.fileName],
    ['fileBasename', file.base],
    ['fileBasenameNoExtension', file.name],
    ['fileExtname', file.ext],
    ['fileDirname', file.dir],
    ['fileDirnameBasename', path.basename(file.dir)],
    ['fileWorkspaceFolder', vscode.workspace.getWorkspaceFolder(document.uri)?.uri.fsPath],
    ['relativeFile', relativeFile],
    ['relativeFileDirname', path.dirname(relativeFile)],
    ['lineNumber', String(selection.active.line + 1)],
    ['columnNumber', String(selection.active.character + 1)],
    ['selectedText', document.getText(selection)],
  ]);
  return values.get(name);
}

function textOf(value: unknown): string | undefined {
  return ['string', 'number', 'boolean'].includes(typeof value) ? String(value) : undefined;
}
