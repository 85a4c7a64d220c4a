import type * as vscode from 'vscode';
import { submit } from '../../core/commands.ts';
import { toProblem } from '../../protocol/problem.ts';
import { answerOf, editsOf } from '../../protocol/transcript.ts';
import { signalOf } from '../cancellation.ts';
import { inform } from '../notify.ts';
import type { Session } from '../session.ts';
import { attachmentsOf } from './attachments.ts';
import { Buttons } from './buttons.ts';
import { Conversations, typedText, type Bookmark } from './conversations.ts';
import { modelNameOf } from './model-provider.ts';
import { Response } from './response.ts';

export class Participant {
  private readonly conversations = new Conversations();
  private readonly buttons = new Buttons();

  constructor(private readonly session: Session) {
    session.context.subscriptions.push(this.buttons);
  }

  async respond(
    request: vscode.ChatRequest,
    context: vscode.ChatContext,
    stream: vscode.ChatResponseStream,
    token: vscode.CancellationToken,
  ): Promise<vscode.ChatResult> {
    const response = new Response(stream, this.buttons);
    const host = await this.session.host();
    const chat = this.conversations.chatFor(host, context.history);
    const bookmark = (more?: Bookmark): vscode.ChatResult => ({
      metadata: { chat: chat.id, turns: chat.transcript.turns.length, ...more },
    });
    const report = (error: unknown): void => response.problem(toProblem(error));
    const unsubscribe = chat.subscribe((event) => response.show(event));
    try {
      const message = { text: typedText(request), attachments: await attachmentsOf(host, request.references, report) };
      const result = await submit(host, chat, message, {
        model: modelNameOf(request.model),
        signal: signalOf(token),
        approve: (approval, signal) => response.approve(approval, signal),
      });
      switch (result.kind) {
        case 'text':
          response.text(result.markdown);
          return bookmark();
        case 'model':
          await this.session.setModel(result.model);
          response.text(`The selected model is now ${result.model}.`);
          return bookmark();
        case 'clear':
          response.text('The messages above are forgotten.');
          return bookmark({ chat: undefined, cleared: true });
        case 'turn': {
          const { turn } = result;
          if (editsOf(turn).length) {
            response.button('Undo edits', () => chat.undoEdits(turn.id).then(() => inform('The edits are undone.')));
          }
          return bookmark({ answer: answerOf(turn) });
        }
      }
    } catch (error) {
      report(error);
      return bookmark();
    } finally {
      unsubscribe();
      this.session.announceChange();
    }
  }
}
