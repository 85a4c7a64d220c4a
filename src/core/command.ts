// What a slash command is given, and what it gives back.
import type { UserMessage } from '../protocol/events.ts';
import type { Turn } from '../protocol/transcript.ts';
import type { Chat, SendOptions } from './chat/chat.ts';
import type { Host } from './host.ts';

export type CommandResult =
  | { kind: 'text'; markdown: string }
  | { kind: 'clear' }
  | { kind: 'model'; model: string }
  | { kind: 'turn'; turn: Turn };

export interface CommandSummary {
  name: string;
  hint?: string;
  description: string;
}

export interface Invocation {
  host: Host;
  chat: Chat;
  message: UserMessage;
  argument: string;
  options: SendOptions;
}

export interface Command extends CommandSummary {
  run(invocation: Invocation): Promise<CommandResult>;
}

export function textResult(lines: string[]): CommandResult {
  return { kind: 'text', markdown: lines.join('\n') };
}
