import type { UserMessage } from '../protocol/events.ts';
import { fail } from '../protocol/problem.ts';
import { exchange, succeeded } from './exchange.ts';
import { readPipedInput } from './piped-input.ts';
import { firstChat, type Terminal } from './terminal.ts';

/** `pannier -p`. */
export async function answerOnce(terminal: Terminal, prompt: string): Promise<number> {
  const [message, chat] = await Promise.all([readMessage(terminal, prompt), firstChat(terminal)]);
  if (!message.text.trim()) fail('empty-prompt', 'The prompt is empty.', 'Give -p a question.');
  return succeeded(await exchange(terminal, chat, message)) ? 0 : 1;
}

async function readMessage({ screen, lifetime, options }: Terminal, prompt: string): Promise<UserMessage> {
  if (prompt === '-') return { text: (await readPipedInput(screen, lifetime.signal, true)).trim() };
  if (!(options.stdin ?? !process.stdin.isTTY)) return { text: prompt };
  const piped = await readPipedInput(screen, lifetime.signal, options.stdin === true);
  return piped.trim() ? { text: prompt, attachments: [{ label: 'Piped input', text: piped }] } : { text: prompt };
}
