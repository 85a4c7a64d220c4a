// Pannier counts lines from 1, and VS Code from 0.
import * as vscode from 'vscode';
import type { LineRange } from '../core/workspace/attachments.ts';

export function linesOf({ start, end }: vscode.Range): LineRange {
  const endsBeforeLine = end.character === 0 && end.line > start.line;
  return { start: start.line + 1, end: end.line + (endsBeforeLine ? 0 : 1) };
}

export async function openAtLine(file: string, line?: number): Promise<void> {
  const selection = line ? new vscode.Range(line - 1, 0, line - 1, 0) : undefined;
  await vscode.commands.executeCommand('vscode.open', vscode.Uri.file(file), { selection });
}
