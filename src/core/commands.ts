// Slash commands, written once for every front.
import type { Attachment, UserMessage } from '../protocol/events.ts';
import { fail } from '../protocol/problem.ts';
import type { PromptSummary, ServerStatus } from '../protocol/status.ts';
import type { Turn } from '../protocol/transcript.ts';
import { runDigest } from './agent/digest.ts';
import type { Chat, SendOptions } from './chat/chat.ts';
import { code } from './chat/markdown.ts';
import type { Host } from './host.ts';
import { Approvals } from './tools/approval.ts';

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

interface Invocation {
  host: Host;
  chat: Chat;
  message: UserMessage;
  argument: string;
  options: SendOptions;
}

interface Command extends CommandSummary {
  run(invocation: Invocation): Promise<CommandResult>;
}

// More than any window holds.
const MOST_DIGEST_CHARS = 500_000;

const BUILT_IN: Command[] = [
  { name: 'tools', description: 'List the tools', run: listTools },
  { name: 'servers', description: 'List the MCP servers', run: listServers },
  { name: 'model', hint: '[NAME]', description: 'List the models, or choose one', run: chooseModel },
  { name: 'clear', description: 'Start a new chat', run: async () => ({ kind: 'clear' }) },
  {
    name: 'compact',
    description: 'Replace the chat so far with a summary, to free the window',
    run: async ({ chat, options }) =>
      text(['From here on the model sees this in place of the chat so far:', '', await chat.compact(options)]),
  },
  { name: 'fetch', hint: 'URL', description: 'Summarise a web page', run: (invocation) => digest(invocation, 'url') },
  { name: 'readfile', hint: 'PATH', description: 'Summarise a file', run: (invocation) => digest(invocation, 'path') },
  {
    name: 'help',
    description: 'List these commands',
    run: async ({ host }) =>
      text(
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

function promptCommand(server: string, prompt: PromptSummary): Command {
  const name = `${server}.${prompt.name}`.replace(/[^\w.@-]/g, '-');
  const hint = prompt.arguments
    .map((argument) => (argument.required ? `${argument.name}=…` : `[${argument.name}=…]`))
    .join(' ');
  const run = async ({ host, chat, message, argument, options }: Invocation): Promise<CommandResult> => {
    const args = readArguments(argument, prompt);
    const missing = prompt.arguments.find((wanted) => wanted.required && !args[wanted.name]);
    if (missing) fail('prompt-argument', `/${name} needs a value for ${missing.name}.`, `Write it as /${name} ${hint}`);
    const made = await host.servers.getPrompt(server, prompt.name, args, options.signal);
    const attachments = [...(message.attachments ?? []), ...(made.attachments ?? [])];
    return { kind: 'turn', turn: await chat.send({ text: made.text, attachments, authored: false }, options) };
  };
  return { name, hint, description: prompt.description ?? `A prompt of ${server}`, run };
}

/** `name=value` and `name="two words"`; whatever else is there goes to the first argument without a value. */
function readArguments(written: string, prompt: PromptSummary): Record<string, string> {
  const args: Record<string, string> = {};
  const rest = written.replace(
    /(?<!\S)([\w-]+)=(?:"([^"]*)"|(\S*))/g,
    (whole, key: string, quoted?: string, bare?: string) => {
      if (!prompt.arguments.some(({ name }) => name === key)) return whole;
      args[key] = quoted ?? bare ?? '';
      return '';
    },
  );
  const open = prompt.arguments.find(({ name }) => !(name in args));
  if (open && rest.trim()) args[open.name] = rest.trim();
  return args;
}

async function serversInUse({ host, options }: Invocation): Promise<ServerStatus[]> {
  const inUse = (await host.models.profileFor(options.model))?.name;
  return host.servers.statuses().filter(({ profile }) => !profile || profile === inUse);
}

async function listTools(invocation: Invocation): Promise<CommandResult> {
  const groups = (await serversInUse(invocation)).map(({ id, enabled, tools }) => ({
    id,
    tools: enabled ? tools.filter((tool) => tool.enabled) : [],
  }));
  const all = [{ id: 'Built in', tools: invocation.host.workspace.tools }, ...groups];
  return text(
    all.map(({ id, tools }) => `- **${escaped(id)}**: ${tools.map(({ name }) => code(name)).join(', ') || 'none yet'}`),
  );
}

async function listServers(invocation: Invocation): Promise<CommandResult> {
  const lines = (await serversInUse(invocation)).map(({ id, enabled, state, tools, file }) => {
    const problem = state.kind === 'failed' ? `. ${escaped(`${state.problem.message} ${state.problem.remedy}`)}` : '';
    return `- **${escaped(id)}**: ${enabled ? state.kind : 'switched off'}, ${tools.length} tools, from ${code(file)}${problem}`;
  });
  return text(lines.length ? lines : ['No MCP server is configured. Add one to `mcp.json`.']);
}

async function chooseModel({ host, argument, options }: Invocation): Promise<CommandResult> {
  if (argument) return { kind: 'model', model: (await host.models.current(argument)).name };
  const current = await host.models.current(options.model).catch(() => undefined);
  const lines = (await host.models.list()).map((model) => {
    const marks = (['tools', 'vision', 'thinking', 'cloud', 'loaded'] as const).filter((mark) => model[mark]);
    return `- ${code(model.name)} ${[...marks, ...(model.name === current?.name ? ['**in use**'] : [])].join(', ')}`;
  });
  return text(
    lines.length
      ? lines
      : [`No model is installed. Get one with ${code(`ollama pull ${host.models.suggest().name}`)}.`],
  );
}

async function digest(
  { host, chat, message, argument, options }: Invocation,
  kind: 'url' | 'path',
): Promise<CommandResult> {
  const target = argument.replace(/^(["'])(.*)\1$/, '$2');
  if (!target)
    fail(
      'command-argument',
      `This command needs a ${kind === 'url' ? 'web address' : 'path'}.`,
      'Write it after the command.',
    );
  const signal = options.signal ?? new AbortController().signal;
  const attach = (): Promise<Attachment> =>
    kind === 'url' ? host.workspace.attachPage(target, signal) : host.workspace.attach(target);
  const attachment = await (options.unattended ? readAsTool(host, kind, target, signal, options.approve) : attach());
  return {
    kind: 'turn',
    turn: await chat.send({ text: message.text, attachments: [attachment] }, { ...options, noTools: true }, runDigest),
  };
}

/** What a bot passes on is not the user's own word, so it has to pass the checks that a model's call would. */
async function readAsTool(
  host: Host,
  kind: 'url' | 'path',
  target: string,
  signal: AbortSignal,
  approve: SendOptions['approve'],
): Promise<Attachment> {
  const call = { id: 'command', name: kind === 'url' ? 'fetch_url' : 'read_file', arguments: { [kind]: target } };
  const tool =
    host.workspace.tools.find(({ name }) => name === call.name) ??
    fail('no-folder', 'There is no folder to read from.', 'Open one, or pass --root.');
  const prepared = await tool.prepare(call.arguments, { signal, userTexts: [], maxChars: MOST_DIGEST_CHARS });
  if (prepared.approval && !(await new Approvals(host.approvals).allows(call, prepared.approval, approve, signal))) {
    fail(
      'call-denied',
      `${prepared.approval.reason} It was not allowed.`,
      `Allow ${call.name} beforehand, if that is what you want.`,
    );
  }
  const { text, images } = await prepared.run();
  return { label: target, text: host.redactor.redact(text), image: images?.[0] };
}

function text(lines: string[]): CommandResult {
  return { kind: 'text', markdown: lines.join('\n') };
}

function escaped(plain: string): string {
  return plain.replace(/[\\`*_[\]<>!]/g, '\\$&').replace(/\s+/g, ' ');
}
