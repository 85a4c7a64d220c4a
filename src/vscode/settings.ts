import * as vscode from 'vscode';
import type { Settings } from '../core/settings.ts';

/** A model picked for this workspace alone, kept out of the repository's own settings file. */
const LOCAL_MODEL = 'model';

const section = (): vscode.WorkspaceConfiguration => vscode.workspace.getConfiguration('pannier');

function text(key: string): string | undefined {
  const value = section().get(key);
  return (typeof value === 'string' && value.trim()) || undefined;
}

function number(key: string): number | undefined {
  const value = section().get(key);
  return typeof value === 'number' ? value : undefined;
}

/** Whether the value in force differs from what the user set for all workspaces. */
function setByWorkspace(key: string): boolean {
  const levels = section().inspect(key);
  return section().get(key) !== (levels?.globalValue ?? levels?.defaultValue);
}

export function readSettings(context: vscode.ExtensionContext): Settings {
  return {
    ollamaUrl: text('ollama.url'),
    ollamaUrlFromWorkspace: !!text('ollama.url') && setByWorkspace('ollama.url'),
    model: context.workspaceState.get<string>(LOCAL_MODEL) ?? text('model'),
    modelFromWorkspace: setByWorkspace('model'),
    temperature: number('temperature'),
    window: number('contextWindow'),
    thinking: section().get('thinking'),
    systemPrompt: text('systemPrompt'),
    maxSteps: number('maxSteps'),
    shareRoots: section().get('shareRoots') === true,
  };
}

export async function saveModel(context: vscode.ExtensionContext, name: string, onlyHere: boolean): Promise<void> {
  const local = onlyHere || section().inspect('model')?.workspaceValue !== undefined;
  await context.workspaceState.update(LOCAL_MODEL, local ? name : undefined);
  if (!local) await section().update('model', name, vscode.ConfigurationTarget.Global);
}

export async function saveThinking(thinking: Settings['thinking']): Promise<void> {
  const setInWorkspace = section().inspect('thinking')?.workspaceValue !== undefined;
  await section().update('thinking', thinking, !setInWorkspace);
}

export function watchSettings(context: vscode.ExtensionContext, onChange: () => void): vscode.Disposable {
  return vscode.workspace.onDidChangeConfiguration(async (event) => {
    if (event.affectsConfiguration('pannier.model')) await context.workspaceState.update(LOCAL_MODEL, undefined);
    if (event.affectsConfiguration('pannier')) onChange();
  });
}

/** The address that the user set, whatever the workspace says. */
export function usersOllamaUrl(): string | undefined {
  return section().inspect<string>('ollama.url')?.globalValue || undefined;
}
