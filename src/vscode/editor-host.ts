import path from 'node:path';
import * as vscode from 'vscode';
import type { ConfigSources } from '../core/config/load.ts';
import { Host } from '../core/host.ts';
import { askCloud, askSampling, askTrust, openSignIn } from './ask/consent.ts';
import { queued } from './ask/queue.ts';
import { askInput, editorVariable } from './ask/variables.ts';
import type { Logs } from './logs.ts';
import { readSettings } from './settings.ts';

export function createHost(context: vscode.ExtensionContext, logs: Logs): Host {
  const folders = (vscode.workspace.workspaceFolders ?? [])
    .filter((folder) => folder.uri.scheme === 'file')
    .map((folder) => folder.uri.fsPath);
  return new Host({
    folders,
    sources: () => configSources(context, folders),
    settings: () => readSettings(context),
    prompts: {
      askTrust: queued(askTrust),
      askCloud: queued(askCloud),
      askSampling: queued(askSampling),
      askInput: queued(askInput),
      openSignIn: queued(openSignIn),
      elicit: queued(async (request, signal) => (await import('./ask/elicitation.ts')).elicit(request, signal)),
      editorVariable,
    },
    log: (source, line) => logs.write(source, line),
    secrets: context.secrets,
    editor: { unsavedText, ripgrepPaths: ripgrepPaths() },
  });
}

function configSources(context: vscode.ExtensionContext, folders: string[]): ConfigSources {
  // The extension's storage is <user data>/globalStorage/<id>, and no API names the folder above.
  const userFiles = [path.join(context.globalStorageUri.fsPath, '..', '..', 'mcp.json')];
  // In Restricted Mode the user's own servers stay out of the folder too: `npx` would run what it finds there.
  if (!vscode.workspace.isTrusted) return { folders: [], userFiles };
  const { workspaceFile } = vscode.workspace;
  return { folders, userFiles, workspaceFiles: workspaceFile?.scheme === 'file' ? [workspaceFile.fsPath] : [] };
}

let dirtyDocuments: vscode.TextDocument[] | undefined;

function unsavedText(file: string): string | undefined {
  if (!dirtyDocuments) {
    // A search asks about every file in the workspace, so one list serves a whole tick.
    dirtyDocuments = vscode.workspace.textDocuments.filter(({ isDirty, uri }) => isDirty && uri.scheme === 'file');
    setImmediate(() => (dirtyDocuments = undefined));
  }
  return dirtyDocuments.find(({ fileName }) => path.relative(fileName, file) === '')?.getText();
}

/** VS Code ships ripgrep, in a place that depends on its version and packaging. */
function ripgrepPaths(): string[] {
  const program = process.platform === 'win32' ? 'rg.exe' : 'rg';
  return ['node_modules', 'node_modules.asar.unpacked'].flatMap((modules) =>
    ['ripgrep/bin', `ripgrep-universal/bin/${process.platform}-${process.arch}`].map((folder) =>
      path.join(vscode.env.appRoot, modules, '@vscode', folder, program),
    ),
  );
}
