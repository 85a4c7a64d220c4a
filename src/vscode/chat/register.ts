import * as vscode from 'vscode';
import type { KnownModels } from '../models/known.ts';
import type { Session } from '../session.ts';
import { modelProvider, VENDOR } from './model-provider.ts';
import type { Participant } from './participant.ts';

/** `@pannier` in VS Code's Chat view, and the models without which that view would not call it. */
export function registerChat(session: Session, known: KnownModels): vscode.Disposable {
  let loading: Promise<Participant> | undefined;
  const participant = vscode.chat.createChatParticipant('pannier.participant', async (...request) => {
    loading ??= import('./participant.ts').then(({ Participant }) => new Participant(session));
    return (await loading).respond(...request);
  });
  participant.iconPath = vscode.Uri.joinPath(session.context.extensionUri, 'media', 'icon.png');
  const provider = vscode.lm.registerLanguageModelChatProvider(VENDOR, modelProvider(session, known));
  // VS Code's picker learns of a provider's models only once something has asked for them.
  vscode.lm
    .selectChatModels({ vendor: VENDOR })
    .then(undefined, (error) => session.logs.write('pannier', String(error)));
  return vscode.Disposable.from(participant, provider);
}
