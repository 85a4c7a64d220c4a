import type { Chat } from '../core/chat/chat.ts';
import type { CommandResult } from '../core/command.ts';
import { submit } from '../core/commands.ts';
import type { UserMessage } from '../protocol/events.ts';
import type { Terminal } from './terminal.ts';
import { TurnView } from './turn-view.ts';

/** Sends what the user typed, a question or a slash command, and shows what comes of it. */
export async function exchange(terminal: Terminal, chat: Chat, message: UserMessage): Promise<CommandResult> {
  const { host, screen, options } = terminal;
  const view = new TurnView(
    screen,
    options.json ? 'json' : process.stdout.isTTY && !options.quiet ? 'stream' : 'final',
  );
  const unsubscribe = chat.subscribe((event) => view.show(event));
  const result = await submit(host, chat, message, terminal.sending).finally(unsubscribe);
  if (result.kind === 'turn') {
    view.finish(result.turn);
  } else if (options.json) {
    const { kind, ...rest } = result;
    screen.json({ type: 'command', command: kind, ...rest });
  } else if (result.kind === 'text') {
    screen.print(result.markdown);
  }
  return result;
}

export function succeeded(result: CommandResult): boolean {
  return result.kind !== 'turn' || result.turn.outcome === 'answered';
}
