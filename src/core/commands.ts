// Slash commands, written once for every front.
import type { UserMessage } from '../protocol/events.ts';
import { fail } from '../protocol/problem.ts';
import type { Chat, SendOptions } from './chat/chat.ts';
import { code } from './chat/markdown.ts';
import { textResult, type Command, type CommandResult, type CommandSummary } from './command.ts';
import { digest } from './digest-command.ts';
import type { Host } from './host.ts';
import { chooseModel, listServers, listTools } from './listing-commands.ts';
import { promptCommand } from './prompt-command.ts';

const BUILT_IN: Command[] = [
  { name: 'tools', description: 'List the tools', run: listTools },
  { name: 'servers', description: 'List the MCP servers', run: listServers },
  { name: 'model', hint: '[NAME]', description: 'List the models, or choose one', run: chooseModel },
  { name: 'clear', description: 'Start a new chat', run: async () => ({ kind: 'clear' }) },
  {
    name: 'compact',
    description: 'Replace the chat so far with a summary, to free the window',
    run: async ({ chat, options }) =>
      textResult(['From here on the model sees this in place of the chat so far:', '', await chat.compact(options)]),
  },
  { name: 'fetch', hint: 'URL', description: 'Summarise a web page', run: (invocation) => digest(invocation, 'url') },
  { name: 'readfile', hint: 'PATH', description: 'Summarise a file', run: (invocation) => digest(invocation, 'path') },
  {
    name: 'help',
    description: 'List these commands',
    run: async ({ host }) =>
      textResult(
        (await listCommands(host)).map(
          ({ name, hint, description }) => `- ${code(`/${name} ${hint ?? ''}`.trim())}: ${description}`,
        ),
      ),
  },
];

export async function listCommands(host: Host): Promise<CommandSummary[]> {
  return (await commands(host)).map(({ name, hint, description }) => ({ name, hint, description }));
}

/** Sends what the user typed: a slash command is run, and anything else goes to the model. */
export async function submit(
  host: Host,
  chat: Chat,
  message: UserMessage,
  options: SendOptions = {},
): Promise<CommandResult> {
  // A path such as /etc/hosts is no command.
  const [, name, argument = ''] = /^\/([\w.@-]+)(?:\s+([^]*))?$/.exec(message.text.trim()) ?? [];
  if (!name) return { kind: 'turn', turn: await chat.send(message, options) };
  const find = async (): Promise<Command | undefined> =>
    (await commands(host)).find((command) => command.name.toLowerCase() === name.toLowerCase());
  let command = await find();
  // A server that has never run has not yet told its prompts.
  if (!command && name.includes('.'))
    command = await host.servers.listTools({ start: true, signal: options.signal }).then(find);
  // As in "/tmp is full, why?".
  if (!command && !name.includes('.') && /\s/.test(argument))
    return { kind: 'turn', turn: await chat.send(message, options) };
  if (!command) fail('unknown-command', `There is no command /${name}.`, 'Type /help for the list.');
  return command.run({ host, chat, message, argument, options });
}

async function commands(host: Host): Promise<Command[]> {
  await host.config();
  const prompts = host.servers
    .statuses()
    .flatMap(({ id, enabled, prompts }) => (enabled ? prompts.map((prompt) => promptCommand(id, prompt)) : []));
  return [...BUILT_IN, ...prompts];
}
