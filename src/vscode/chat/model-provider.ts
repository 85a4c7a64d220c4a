import * as vscode from 'vscode';
import { estimateTokens } from '../../core/ollama/tokens.ts';
import type { KnownModels } from '../models/known.ts';
import type { Session } from '../session.ts';

export const VENDOR = 'pannier';
/** Stands for the model chosen in Pannier. Always on offer, so that `@pannier` can say what is wrong with Ollama. */
const SELECTED = 'pannier-selected';

/** The Ollama model or profile that a choice in VS Code's picker names, if it names one. */
export function modelNameOf({ vendor, id }: { vendor: string; id: string }): string | undefined {
  return vendor === VENDOR && id !== SELECTED ? id : undefined;
}

export function textOf({ content }: vscode.LanguageModelChatRequestMessage): string {
  return content.map((part) => (part instanceof vscode.LanguageModelTextPart ? part.value : '')).join('');
}

function information(id: string, name: string, detail?: string): vscode.LanguageModelChatInformation {
  // The picker hides a model without `isUserSelectable` (which the typings lack) or without tool calling.
  const listed = { isUserSelectable: true, capabilities: { toolCalling: true } };
  return { id, name, detail, family: VENDOR, version: '1', maxInputTokens: 32_000, maxOutputTokens: 4000, ...listed };
}

export function modelProvider(session: Session, known: KnownModels): vscode.LanguageModelChatProvider {
  const changed = new vscode.EventEmitter<void>();
  let names: string[] = [];
  session.context.subscriptions.push(
    changed,
    known.onDidChange(() => {
      const local = known.installed.filter((model) => !model.cloud).map((model) => model.name);
      if (local.join() === names.join()) return;
      names = local;
      changed.fire();
    }),
  );
  return {
    onDidChangeLanguageModelChatInformation: changed.event,
    provideLanguageModelChatInformation: () => [
      information(SELECTED, 'Pannier', 'The model selected in Pannier'),
      ...names.map((name) => information(name, name, 'Pannier')),
    ],
    async provideLanguageModelChatResponse({ id }, messages, _options, progress, token) {
      const { answerPlainly } = await import('./plain-answer.ts');
      await answerPlainly(await session.host(), modelNameOf({ vendor: VENDOR, id }), messages, progress, token);
    },
    provideTokenCount: async (_model, text) => estimateTokens(typeof text === 'string' ? text : textOf(text)),
  };
}
