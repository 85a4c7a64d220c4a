import type { Chat } from '../core/chat/chat.ts';
import { textResult, type CommandResult } from '../core/command.ts';
import { submit } from '../core/commands.ts';
import type { UserMessage } from '../protocol/events.ts';
import type { Terminal } from './terminal.ts';
import { TurnView } from './turn-view.ts';

/** Sends what the user typed, a question or a slash command, and shows what comes of it. */
export async function exchange(terminal: Terminal, chat: Chat, message: UserMessage): Promise<CommandResult> {
  const { screen, options } = terminal;
  const view = new TurnView(
    screen,
    options.json ? 'json' : process.stdout.isTTY && !options.quiet ? 'stream' : 'final',
  );
  const unsubscribe = chat.subscribe((event) => view.show(event));
  const result = await run(terminal, chat, message).finally(unsubscribe);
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

/** The commands of every front, and the terminal's own. */
async function run({ host, options, sending }: Terminal, chat: Chat, message: UserMessage): Promise<CommandResult> {
  const typed = message.text.trim().toLowerCase();
  if (typed === '/history')
    return textResult([chat.transcript.turns.length ? chat.toMarkdown() : 'This chat is empty.']);
  const result = await submit(host, chat, message, sending);
  if (typed !== '/help' || result.kind !== 'text') return result;
  const ending = options.prompt === undefined ? ['- `/exit`, `/quit`, `/bye`: End it'] : [];
  return textResult([result.markdown, '- `/history`: Print this chat', ...ending]);
}

export function succeeded(result: CommandResult): boolean {
  return result.kind !== 'turn' || result.turn.outcome === 'answered';
}
