import * as vscode from 'vscode';
import { formatBytes } from '../../protocol/wording.ts';
import { withCancel } from '../cancellation.ts';
import { inform } from '../notify.ts';
import type { Session } from '../session.ts';

function askName(suggestion: { name: string; bytes: number }): Thenable<string | undefined> {
  return vscode.window.showInputBox({
    title: 'Pull a model',
    value: suggestion.name,
    prompt: `${suggestion.name} (${formatBytes(suggestion.bytes)}) fits this machine. Any name from ollama.com/library works.`,
    validateInput: (value) => (/^\S+$/.test(value.trim()) ? undefined : "Type a model's name, without spaces."),
    ignoreFocusOut: true,
  });
}

export async function pullModel(session: Session, given?: string): Promise<void> {
  const { models } = await session.host();
  const name = given ?? (await askName(models.suggest()))?.trim();
  if (!name) return;
  const pulled = await withCancel(`Pulling ${name}`, async (report, signal) => {
    const onProgress = (status: string, fraction?: number): void =>
      report(fraction === undefined ? status : `${Math.floor(100 * fraction)}%`, fraction);
    await models.pull(name, onProgress, signal);
    return true;
  });
  if (!pulled) return;
  session.announceChange();
  inform(`${name} is installed.`);
}
