import type { Attachment } from '../protocol/events.ts';
import { fail, ProblemError } from '../protocol/problem.ts';
import { runDigest } from './agent/digest.ts';
import type { SendOptions } from './chat/chat.ts';
import type { CommandResult, Invocation } from './command.ts';
import type { Host } from './host.ts';
import { Approvals } from './tools/approval.ts';

// More than any window holds.
const MOST_DIGEST_CHARS = 500_000;

/** The built-in tools word their remedies for the model, and name tools that a person cannot call. */
const REWORDINGS: [forModel: RegExp, forPerson: string][] = [
  [/^Call fetch_url with (\S+) .*/, 'Use /fetch $1 to read it.'],
  [/^Call fetch_url .*/, 'Use /fetch for it.'],
  [/^Call \w+_files? .*/, 'Check the path.'],
  [/, or another tool .*/, '.'],
];

/** `/fetch URL` and `/readfile PATH`. */
export async function digest(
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
  const reading = options.unattended ? readAsTool(host, kind, target, signal, options.approve) : attach();
  const attachment = await reading.catch(rewordForPerson);
  return {
    kind: 'turn',
    turn: await chat.send({ text: message.text, attachments: [attachment] }, { ...options, noTools: true }, runDigest),
  };
}

function rewordForPerson(error: unknown): never {
  if (!(error instanceof ProblemError)) throw error;
  const remedy = REWORDINGS.reduce((text, [from, to]) => text.replace(from, to), error.problem.remedy);
  throw new ProblemError({ ...error.problem, remedy });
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
    fail('no-folder', 'There is no folder to read from.', 'Start Pannier with --root DIR.');
  const prepared = await tool.prepare(call.arguments, { signal, userTexts: [], maxChars: MOST_DIGEST_CHARS });
  if (prepared.approval && !(await new Approvals(host.approvals).allows(call, prepared.approval, approve, signal))) {
    const remedy = prepared.approval.scope
      ? `Allow ${call.name} beforehand, if that is what you want.`
      : 'Only a person can allow that, each time.';
    fail('call-denied', `${prepared.approval.reason} It was not allowed.`, remedy);
  }
  const { text, images } = await prepared.run();
  return { label: target, text: host.redactor.redact(text), image: images?.[0] };
}
