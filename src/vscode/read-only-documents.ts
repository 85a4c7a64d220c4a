import * as vscode from 'vscode';

const SCHEME = 'pannier';
const texts = new Map<string, string>();
let provider: vscode.Disposable | undefined;
let count = 0;

/** Text that an editor can show. `name` sets its title and language. Disposing closes its tabs. */
export function readOnlyDocument(name: string, text: string): vscode.Disposable & { uri: vscode.Uri } {
  provider ??= vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    provideTextDocumentContent: (uri) => texts.get(uri.query) ?? '',
  });
  const uri = vscode.Uri.from({ scheme: SCHEME, path: `/${name}`, query: String(++count) });
  texts.set(uri.query, text);
  const showsIt = ({ input }: vscode.Tab): boolean =>
    (input instanceof vscode.TabInputText && input.uri.toString() === uri.toString()) ||
    (input instanceof vscode.TabInputTextDiff && input.modified.toString() === uri.toString());
  return {
    uri,
    async dispose() {
      const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs.filter(showsIt));
      await vscode.window.tabGroups.close(tabs, true);
      texts.delete(uri.query);
    },
  };
}
