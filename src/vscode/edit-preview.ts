import path from 'node:path';
import * as vscode from 'vscode';
import type { EditPreview } from '../protocol/tools.ts';
import { readOnlyDocument } from './read-only-documents.ts';

/** Opens VS Code's diff of an edit that has not been written. Disposing closes it. */
export async function showEditDiff(edit: EditPreview): Promise<vscode.Disposable> {
  const name = path.basename(edit.path);
  const before = readOnlyDocument(name, edit.before ?? '');
  const after = readOnlyDocument(name, edit.after);
  const title = `${name} (${edit.before === undefined ? 'proposed new file' : 'proposed edit'})`;
  await vscode.commands.executeCommand('vscode.diff', before.uri, after.uri, title, {
    preserveFocus: true,
    preview: false,
  });
  return vscode.Disposable.from(after, before);
}
