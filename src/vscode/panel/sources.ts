import path from 'node:path';
import * as vscode from 'vscode';
import type { Host } from '../../core/host.ts';
import type { LineRange } from '../../core/workspace/attachments.ts';
import type { Attachment } from '../../protocol/events.ts';
import type { Chip } from '../../protocol/panel.ts';
import type { Image } from '../../protocol/tools.ts';
import { linesOf } from '../lines.ts';

/** Something that can go with a message. It is read when the message is sent, so the latest changes are seen. */
export interface Source extends Chip {
  read(host: Host): Promise<Attachment[]>;
}

const MAX_PROBLEMS = 50;

export function fileSource(file: string, { lines, folder }: { lines?: LineRange; folder?: boolean } = {}): Source {
  const range = !lines ? '' : lines.start === lines.end ? `:${lines.start}` : `:${lines.start}-${lines.end}`;
  return {
    id: `file:${file}${range}`,
    label: path.basename(file) + range,
    detail: vscode.workspace.asRelativePath(file) + range,
    icon: folder ? 'folder' : lines ? 'selection' : 'file',
    read: async (host) => [await host.workspace.attach(file, lines)],
  };
}

/** The selection, else the whole document. */
export function editorSource({ document, selection }: vscode.TextEditor): Source {
  const source = fileSource(document.uri.fsPath, { lines: selection.isEmpty ? undefined : linesOf(selection) });
  if (document.uri.scheme === 'file' && vscode.workspace.getWorkspaceFolder(document.uri)) return source;
  // An untitled document, or one from elsewhere, can only be had from the editor.
  const text = document.getText(selection.isEmpty ? undefined : selection);
  return { ...source, read: async () => [{ label: source.label, text }] };
}

export function imageSource(image: Image): Source {
  const label = 'Pasted image';
  return { id: crypto.randomUUID(), label, icon: 'file-media', read: async () => [{ label, image }] };
}

export const diffSource: Source = {
  id: 'diff',
  label: 'Git diff',
  detail: 'Uncommitted changes',
  icon: 'git-compare',
  read: async (host) => [await host.workspace.attachDiff()],
};

export const problemsSource: Source = {
  id: 'problems',
  label: 'Problems',
  detail: 'Errors and warnings',
  icon: 'warning',
  async read(host) {
    const errors: string[] = [];
    const warnings: string[] = [];
    for (const [uri, diagnostics] of vscode.languages.getDiagnostics()) {
      // A diagnostic can quote its file.
      if (diagnostics.length === 0 || !(await host.workspace.isOpenToModel(uri.fsPath))) continue;
      for (const { severity, range, message } of diagnostics) {
        const place = `${vscode.workspace.asRelativePath(uri)}:${range.start.line + 1}`;
        if (severity === vscode.DiagnosticSeverity.Error) errors.push(`${place}: error: ${message}`);
        if (severity === vscode.DiagnosticSeverity.Warning) warnings.push(`${place}: warning: ${message}`);
      }
    }
    const all = [...errors, ...warnings];
    const rest = all.length > MAX_PROBLEMS ? `\n(${all.length - MAX_PROBLEMS} more left out)` : '';
    return [{ label: 'Problems', text: (all.slice(0, MAX_PROBLEMS).join('\n') || 'No errors or warnings.') + rest }];
  },
};
