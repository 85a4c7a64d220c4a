import { fail } from '../protocol/problem.ts';
import type { PromptSummary } from '../protocol/status.ts';
import type { Command, CommandResult, Invocation } from './command.ts';

/** A server's prompt as the command `/SERVER.PROMPT`. */
export function promptCommand(server: string, prompt: PromptSummary): Command {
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
