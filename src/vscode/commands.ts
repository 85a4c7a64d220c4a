import * as vscode from 'vscode';
import { reporting } from './notify.ts';
import type { Session } from './session.ts';

export function registerCommands(session: Session): vscode.Disposable {
  const commands: Record<string, (argument: unknown) => unknown> = {
    connect: async () => (await import('./servers/connect.ts')).connect(session),
    disconnect: () => session.hostIfLoaded?.servers.stopAll(),
    addServer: async () => (await import('./servers/add.ts')).askAndAddServer(session),
    importServers: async () => (await import('./servers/add.ts')).importServers(session),
    selectModel: async () => (await import('./models/select.ts')).selectModel(session),
    pullModel: async (name) =>
      (await import('./models/pull.ts')).pullModel(session, typeof name === 'string' ? name : undefined),
    setOllamaHeaders: async () => (await import('./models/headers.ts')).setOllamaHeaders(session),
    checkSetup: async () => (await import('./check-setup.ts')).checkSetup(session),
    showLogs: () => session.logs.show('pannier'),
    openSettings: () => vscode.commands.executeCommand('workbench.action.openSettings', '@ext:pannier.pannier'),
  };
  return vscode.Disposable.from(
    ...Object.entries(commands).map(([name, run]) =>
      vscode.commands.registerCommand(`pannier.${name}`, (argument) => reporting(() => run(argument))),
    ),
  );
}
