import * as vscode from 'vscode';
import type { Chat } from '../../core/chat/chat.ts';
import type { Host } from '../../core/host.ts';
import type { UserMessage } from '../../protocol/events.ts';

export interface Exchange {
  message: UserMessage;
  answer: string;
}

/** What each response leaves in VS Code's history, to find its chat again. */
export interface Bookmark {
  chat?: string;
  /** How many turns the chat had after this response. */
  turns?: number;
  /** The model's answer alone; absent for what a command printed. */
  answer?: string;
  cleared?: boolean;
}

type History = vscode.ChatContext['history'];

const KEPT_CHATS = 10;

const bookmarkOf = (turn?: History[number]): Bookmark =>
  (turn instanceof vscode.ChatResponseTurn && turn.result.metadata) || {};

export function typedText({ command, prompt }: { command?: string; prompt: string }): string {
  return command ? `/${command} ${prompt}`.trim() : prompt;
}

function exchangesOf(history: History): Exchange[] {
  const remembered = history.slice(history.findLastIndex((turn) => bookmarkOf(turn).cleared) + 1);
  return remembered.flatMap((turn, index) => {
    const { answer } = bookmarkOf(remembered[index + 1]);
    return turn instanceof vscode.ChatRequestTurn && answer ? [{ message: { text: typedText(turn) }, answer }] : [];
  });
}

/** Keeps a live chat behind each conversation, with its tool results, its approvals and Ollama's cache. */
export class Conversations {
  private readonly chats = new WeakMap<Host, Chat[]>();

  /** The live chat, if the conversation still ends where that does; else one rebuilt from the messages. */
  chatFor(host: Host, history: History): Chat {
    const { chat: id, turns } = bookmarkOf(history.at(-1));
    const kept = this.chats.get(host) ?? [];
    const live = kept.find((chat) => chat.id === id && chat.transcript.turns.length === turns);
    const chat = live ?? host.newChat(exchangesOf(history));
    this.chats.set(host, [chat, ...kept.filter((other) => other !== chat)].slice(0, KEPT_CHATS));
    return chat;
  }
}
