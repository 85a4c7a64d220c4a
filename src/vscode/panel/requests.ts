import * as vscode from 'vscode';
import type { PanelRequest } from '../../protocol/panel.ts';
import type { ToolOutput } from '../../protocol/tools.ts';
import type { Transcript } from '../../protocol/transcript.ts';
import { openAtLine } from '../lines.ts';
import type { Session } from '../session.ts';
import { saveThinking } from '../settings.ts';
import type { Approvals } from './approvals.ts';
import type { Channel } from './channel.ts';
import type { Chats } from './chats.ts';
import type { Chips } from './chips.ts';
import type { Completions } from './completions.ts';
import type { Conversation } from './conversation.ts';
import { exportChat, insertAtCursor, openText } from './documents.ts';
import type { Fixes } from './fixes.ts';
import type { Setup } from './setup.ts';
import { imageSource } from './sources.ts';

export interface PanelParts {
  session: Session;
  channel: Channel;
  fixes: Fixes;
  approvals: Approvals;
  chats: Chats;
  chips: Chips;
  completions: Completions;
  setup: Setup;
}

/** Does what the webview asked. What it throws is shown above the input. */
export async function handleRequest(
  request: Exclude<PanelRequest, { type: 'ready' }>,
  parts: PanelParts,
): Promise<unknown> {
  const { session, channel, fixes, approvals, chats, chips, completions, setup } = parts;
  const conversation = await chats.current();
  const { host, chat } = conversation;
  switch (request.type) {
    case 'earlier':
      return channel.sendEarlier(request.before);
    case 'warm':
      return warm(request.text, conversation, parts);
    case 'send':
      return send(request.text, conversation, parts);
    case 'stop':
      return conversation.stop();
    case 'unqueue':
      return conversation.unqueue(request.id);
    case 'decide':
      return approvals.decide(request.call, request.decision);
    case 'show-diff':
      return approvals.showDiff(request.call);
    case 'resend':
      return conversation.resend(request.turn, { text: request.text });
    case 'retry':
      return conversation.resend(request.turn, { model: request.model || undefined });
    case 'undo':
      return chat.undoEdits(request.turn);
    case 'open-result':
      return openText(outputOf(chat.transcript, request)?.text ?? '');
    case 'open-reference': {
      const reference = outputOf(chat.transcript, request)?.references?.[request.index];
      return reference && openAtLine(reference.path, reference.line);
    }
    case 'locate': {
      const found = await Promise.all(request.texts.map((text) => host.workspace.locate(text)));
      return channel.send({ type: 'located', texts: request.texts.filter((_, index) => found[index]) });
    }
    case 'open-file': {
      const reference = await host.workspace.locate(request.text);
      return reference && openAtLine(reference.path, reference.line);
    }
    case 'insert':
      return insertAtCursor(request.text);
    case 'complete':
      return completions.complete(host, request.query);
    case 'attach': {
      const source = await completions.choose(request.id);
      return source && chips.add(source);
    }
    case 'attach-image':
      return chips.add(imageSource({ mimeType: request.mimeType, data: request.data }));
    case 'detach':
      return chips.remove(request.id);
    case 'set-model':
      return session.setModel(request.model);
    case 'set-thinking':
      return saveThinking(request.thinking);
    case 'set-single-turn':
      return channel.set({ singleTurn: request.singleTurn });
    case 'refresh':
      return setup.refresh();
    case 'pull':
      return setup.pullSuggested();
    case 'cancel-pull':
      return setup.cancelPull();
    case 'fix':
      await fixes.run(request.id);
      return setup.refresh();
    case 'dismiss':
      return request.what === 'history' ? chats.closeList() : channel.set({ [request.what]: null });
    case 'command':
      return vscode.commands.executeCommand(`pannier.${request.command}`);
    case 'search-chats':
      return chats.list(request.query);
    case 'open-chat':
      return chats.show(request.id);
    case 'rename-chat':
      return chats.rename(request.id, request.title);
    case 'delete-chat':
      return chats.delete(request.id);
    case 'export-chat':
      return exportChat(await chats.get(request.id));
  }
}

/** Starts what the user would otherwise wait for: the listing of files for `@`, and the model's reading. */
async function warm(draft: string, { host, chat }: Conversation, { chips }: PanelParts): Promise<void> {
  // An attachment that cannot be read is reported when the message is sent.
  const reading = chips.read(host, chat.transcript).catch(() => []);
  await Promise.all([host.workspace.complete('', 1), reading.then((attachments) => chat.warm(draft, { attachments }))]);
}

function send(text: string, conversation: Conversation, { chips, channel }: PanelParts): void {
  const attachments = chips.read(conversation.host, conversation.chat.transcript);
  const taken = chips.take();
  const giveBack = (): void => {
    chips.add(...taken);
    channel.send({ type: 'compose', text });
  };
  conversation.send({ text, attachments, giveBack });
}

function outputOf({ turns }: Transcript, place: { turn: string; call: string }): ToolOutput | undefined {
  const parts = turns.find(({ id }) => id === place.turn)?.parts ?? [];
  return parts.filter((part) => part.kind === 'call').find(({ call }) => call.id === place.call)?.output;
}
