import { createInterface } from 'node:readline';
import type { Chat } from '../core/chat/chat.ts';
import type { Host } from '../core/host.ts';
import { describeState } from '../core/listing-commands.ts';
import { toProblem } from '../protocol/problem.ts';
import { exchange, succeeded } from './exchange.ts';
import type { Keyboard } from './keyboard.ts';
import { oneLine, printable } from './printable.ts';
import { connect, warnOfServers } from './reports.ts';
import { firstChat, type Terminal } from './terminal.ts';

const WARM_AFTER_MS = 400;

/** `pannier` with no `-p`. Without a keyboard, each line of stdin is a message. */
export async function chatInteractively(terminal: Terminal): Promise<number> {
  const { host, screen, lifetime, keyboard, settings } = terminal;
  let chat = await firstChat(terminal);
  let failed = false;
  await greet(terminal, chat);
  for await (const line of keyboard ? typedMessages(keyboard, () => chat) : pipedMessages(lifetime.signal)) {
    const text = line.trim().replace(/^(tools|servers|exit|quit)$/i, '/$&');
    if (/^\/(exit|quit|bye)$/i.test(text) || lifetime.signal.aborted) break;
    if (!text) continue;
    const turn = new AbortController();
    if (keyboard) lifetime.onInterrupt = () => turn.abort();
    try {
      const sending = { ...terminal.sending, signal: AbortSignal.any([turn.signal, lifetime.signal]) };
      const result = await exchange({ ...terminal, sending }, chat, { text });
      failed ||= !succeeded(result);
      if (result.kind === 'clear') {
        chat = host.newChat();
        screen.progress('This is a new chat.');
      } else if (result.kind === 'model') {
        settings.model = result.model;
        screen.progress(`The model is now ${result.model}.`);
      }
    } catch (error) {
      failed = true;
      screen.problem(toProblem(error));
    }
    lifetime.onInterrupt = undefined;
    if (keyboard) screen.note('');
  }
  return failed && !keyboard ? 1 : 0;
}

async function greet(terminal: Terminal, chat: Chat): Promise<void> {
  const { host, screen, keyboard } = terminal;
  const servers = await connect(terminal);
  try {
    screen.progress(`Pannier, with ${(await host.models.current()).name}`, 'bold');
  } catch (error) {
    screen.problem(toProblem(error));
  }
  screen.progress(`  built-in: ${host.workspace.tools.map(({ name }) => name).join(', ')}`);
  for (const server of servers) {
    const names = server.tools.filter(({ enabled }) => enabled).map(({ name }) => name);
    const tools = `${names.length} ${names.length === 1 ? 'tool' : 'tools'}: ${oneLine(names.join(', '), 300)}`;
    screen.progress(`  ${server.name}: ${names.length > 0 ? tools : describeState(server)}`);
  }
  warnOfServers(terminal, servers);
  const { title, turns } = chat.transcript;
  if (turns.length > 0) screen.progress(`Going on with "${title}".`);
  if (!keyboard) return;
  keyboard.history = await earlierMessages(host);
  screen.progress('/help lists the commands. Ctrl-C stops an answer, and "exit" ends the chat.\n');
}

/** What was typed in this folder's last chat, newest first. */
async function earlierMessages(host: Host): Promise<string[]> {
  const id = await host.chats.latest();
  const last = id ? await host.openChat(id).catch(() => undefined) : undefined;
  return (last?.transcript.turns ?? []).map(({ message }) => printable(message.text).replaceAll('\n', ' ')).reverse();
}

async function* typedMessages(keyboard: Keyboard, chat: () => Chat): AsyncIterable<string> {
  for (;;) {
    let pause: NodeJS.Timeout | undefined;
    chat().warm('');
    const line = await keyboard.readMessage((draft) => {
      clearTimeout(pause);
      if (!draft.startsWith('/')) pause = setTimeout(() => chat().warm(draft), WARM_AFTER_MS);
    });
    clearTimeout(pause);
    if (line === undefined) return;
    yield line;
  }
}

function pipedMessages(signal: AbortSignal): AsyncIterable<string> {
  return createInterface({ input: process.stdin, crlfDelay: Infinity, signal });
}
