import path from 'node:path';
import * as vscode from 'vscode';
import type { Problem } from '../../protocol/problem.ts';
import { debounce } from '../debounce.ts';
import { reporting } from '../notify.ts';
import type { Session } from '../session.ts';

const CONFIG_NAME = /^\.?mcp\.json$/;
// One save arrives as several events.
const SETTLE_MS = 100;

function diagnosticsOf({ file, line = 1, code, message, remedy }: Problem): [vscode.Uri, vscode.Diagnostic[]][] {
  if (!file) return [];
  const wholeLine = new vscode.Range(line - 1, 0, line - 1, 10_000);
  const diagnostic = Object.assign(new vscode.Diagnostic(wholeLine, `${message} ${remedy}`), {
    source: 'Pannier',
    code,
  });
  return [[vscode.Uri.file(file), [diagnostic]]];
}

/** Reloads the config when one of its files changes, and keeps its errors in Problems. */
export function watchConfig(session: Session): vscode.Disposable {
  const diagnostics = vscode.languages.createDiagnosticCollection('pannier');
  const watchers = new Map<string, vscode.Disposable>();
  let shown: Problem[] | undefined;
  const reloadSoon = debounce(SETTLE_MS, () => reporting(() => session.reloadConfig()));

  function watch(file: string): vscode.Disposable {
    const uri = vscode.Uri.file(file);
    // From the workspace folder, whose watcher also sees a .vscode/ that does not exist yet.
    const base = vscode.workspace.getWorkspaceFolder(uri)?.uri.fsPath ?? path.dirname(file);
    const name = path.relative(base, file).replaceAll(path.sep, '/');
    // Some of the paths are folders of files.
    const files = path.basename(file).includes('.') ? name : `${name}/*`;
    // A file that comes at once with its folder can be there before that folder is watched.
    const glob = name.includes('/') ? `{${files},${path.posix.dirname(name)}}` : files;
    const pattern = new vscode.RelativePattern(vscode.Uri.file(base), glob);
    const watcher = vscode.workspace.createFileSystemWatcher(pattern);
    for (const event of [watcher.onDidChange, watcher.onDidCreate, watcher.onDidDelete]) event(reloadSoon);
    return watcher;
  }

  async function follow(): Promise<void> {
    const config = await session.hostIfLoaded?.config();
    if (config?.problems === shown) return;
    shown = config?.problems;
    diagnostics.clear();
    if (!config) return;
    diagnostics.set(config.problems.flatMap(diagnosticsOf));
    for (const file of config.files) if (!watchers.has(file)) watchers.set(file, watch(file));
  }

  function checkOnOpening({ uri }: vscode.TextDocument): void {
    if (uri.scheme === 'file' && CONFIG_NAME.test(path.basename(uri.fsPath))) void reporting(() => session.host());
  }

  return vscode.Disposable.from(
    diagnostics,
    session.onDidChange(follow),
    vscode.window.onDidChangeActiveTextEditor((editor) => editor && checkOnOpening(editor.document)),
    // Watchers miss network drives and excluded folders; a save in this window never goes unseen.
    vscode.workspace.onDidSaveTextDocument((document) =>
      watchers.has(document.fileName) ? reloadSoon() : checkOnOpening(document),
    ),
    reloadSoon,
    { dispose: () => watchers.forEach((watcher) => watcher.dispose()) },
  );
}
