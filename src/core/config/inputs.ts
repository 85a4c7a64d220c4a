import { fail } from '../../protocol/problem.ts';
import { isObject } from '../../protocol/tools.ts';
import { type Field, looseName } from './field.ts';
import { isSecretName } from './find-secrets.ts';
import { fingerprint } from './fingerprint.ts';
import { placeholdersIn } from './placeholders.ts';
import { printable, quoted } from './printable.ts';
import { Queue } from './queue.ts';
import type { Input, InputRequest, SecretStore, ServerConfig, Transport } from './types.ts';

export interface InputContext {
  secrets: SecretStore;
  askInput?(request: InputRequest): Promise<string | undefined>;
}

/** One question at a time: a second input box would dismiss the first, and servers may share an answer. */
const asking = new WeakMap<SecretStore, Queue>();

function readOption(option: Field): { label: string; value: string } {
  const value = (isObject(option.value) ? option.get('value') : option).text();
  return { label: printable(option.get('label').optionalText() ?? value), value };
}

function readInput(id: string, field: Field): Input {
  field.checkSize();
  const type = looseName(field.get('type').optionalText() ?? '');
  return {
    id,
    description: printable(field.get('description').optionalText() ?? id),
    password: field.get('password').flag() ?? isSecretName(id),
    default: field.get('default').optionalText(),
    ...(type === 'pickstring' && { options: field.get('options').items().map(readOption) }),
    ...(type === 'command' && { command: field.get('command').text(), args: field.get('args').value }),
  };
}

/** The definitions, from a file's `inputs`, of those that a server uses. One that is not defined is simply asked for. */
export function readInputs(transport: Transport, definitions: Field): Input[] {
  const ids = placeholdersIn(transport).flatMap(({ kind, name }) => (kind === 'input' ? [name] : []));
  if (ids.length === 0) return [];
  const byId = new Map(definitions.items().map((item) => [item.get('id').value, item]));
  return [...new Set(ids)].map((id) => readInput(id, byId.get(id) ?? definitions.get(id)));
}

/** By file, so that another repository cannot collect an answer by using the same id. */
function keyOf(server: ServerConfig, input: Input): string {
  return `input:${fingerprint([server.origin.file, input.id, input.options])}`;
}

async function recallOrAsk(server: ServerConfig, input: Input, context: InputContext): Promise<string> {
  const saved = await context.secrets.get(keyOf(server, input));
  if (saved !== undefined) return saved;
  if (!context.askInput && input.default !== undefined) return input.default;
  const answer = await context.askInput?.({ ...input, server: server.name });
  if (answer === undefined) {
    const remedy = context.askInput
      ? 'Start the server again, and answer.'
      : 'Start it once where Pannier can ask you, or use ${env:NAME} instead.';
    const { file, line } = server.origin;
    fail('input-needed', `${quoted(server.name)} needs an answer for ${quoted(input.id)}.`, remedy, { file, line });
  }
  await context.secrets.store(keyOf(server, input), answer);
  return answer;
}

export function answerInput(server: ServerConfig, input: Input, context: InputContext): Promise<string> {
  const questions = asking.get(context.secrets) ?? new Queue();
  asking.set(context.secrets, questions);
  return questions.run(() => recallOrAsk(server, input, context));
}

/** The next start asks again. */
export async function forgetInputs(server: ServerConfig, secrets: SecretStore): Promise<void> {
  for (const input of server.inputs ?? []) await secrets.delete(keyOf(server, input));
}
