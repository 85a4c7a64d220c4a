import * as vscode from 'vscode';
import type { Chat } from '../../core/chat/chat.ts';
import { fail } from '../../protocol/problem.ts';
import { readOnlyDocument } from '../read-only-documents.ts';

export async function openText(content: string): Promise<void> {
  await vscode.window.showTextDocument(readOnlyDocument('Tool result.txt', content).uri);
}

export async function insertAtCursor(text: string): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (!editor || !(await editor.edit((edit) => edit.replace(editor.selection, text)))) {
    fail('no-editor', 'There is no open file to insert the code into.', 'Open one, place the cursor and try again.');
  }
  await vscode.window.showTextDocument(editor.document, editor.viewColumn);
}

export async function exportChat(chat: Chat): Promise<void> {
  const { title, turns } = chat.transcript;
  if (turns.length === 0) return void vscode.window.showInformationMessage('This chat has no messages to export yet.');
  const name =
    title
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.slice(0, 8)
      .join('-') ?? 'chat';
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri;
  const target = await vscode.window.showSaveDialog({
    title: 'Export chat',
    defaultUri: folder && vscode.Uri.joinPath(folder, `${name}.md`),
    filters: { Markdown: ['md'] },
  });
  if (!target) return;
  await vscode.workspace.fs.writeFile(target, Buffer.from(chat.toMarkdown()));
  await vscode.window.showTextDocument(target);
}
