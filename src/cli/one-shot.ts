import type { UserMessage } from '../protocol/events.ts';
import { fail } from '../protocol/problem.ts';
import { exchange, succeeded } from './exchange.ts';
import { readPipedInput } from './piped-input.ts';
import { firstChat, type Terminal } from './terminal.ts';

/** These change only what comes next in a chat, and with `-p` nothing does. */
const CHAT_ONLY: [command: RegExp, remedy: string][] = [
  [/^\/clear(\s|$)/i, 'Leave out --continue to start a new chat.'],
  [/^\/model\s+\S/i, 'Pass --model NAME, and add --save-config to keep it.'],
  [/^\/(exit|quit|bye)$/i, 'Give -p a question: it ends by itself.'],
];

/** `pannier -p`. */
export async function answerOnce(terminal: Terminal, prompt: string): Promise<number> {
  const [message, chat] = await Promise.all([readMessage(terminal, prompt), firstChat(terminal)]);
  const text = message.text.trim();
  if (!text) fail('empty-prompt', 'The prompt is empty.', 'Give -p a question.');
  const remedy = CHAT_ONLY.find(([command]) => command.test(text))?.[1];
  if (remedy) fail('chat-only-command', 'That command works only in an interactive chat.', remedy);
  // A chat does this in its greeting. Without it, a server that has never run would be listed with no tools.
  if (/^\/(tools|servers)$/i.test(text)) await (await import('./reports.ts')).connect(terminal);
  return succeeded(await exchange(terminal, chat, message)) ? 0 : 1;
}

async function readMessage({ screen, lifetime, options }: Terminal, prompt: string): Promise<UserMessage> {
  if (prompt === '-') return { text: (await readPipedInput(screen, lifetime.signal, true)).trim() };
  if (!(options.stdin ?? !process.stdin.isTTY)) return { text: prompt };
  const piped = await readPipedInput(screen, lifetime.signal, options.stdin === true);
  return piped.trim() ? { text: prompt, attachments: [{ label: 'Piped input', text: piped }] } : { text: prompt };
}
