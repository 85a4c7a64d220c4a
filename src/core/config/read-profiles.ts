import { isObject, type JsonObject } from '../../protocol/tools.ts';
import { type Field, looseName } from './field.ts';
import { fingerprint } from './fingerprint.ts';
import { quoted } from './printable.ts';
import { checkName, readDescription } from './read-server.ts';
import { originOf, type Source } from './sources.ts';
import type { Profile } from './types.ts';

const HIVE_TEMPERATURE = 0.7;

/** Variables are not filled in: a workspace could use them to send the environment away. */
function readEndpoint(field: Field): string | undefined {
  const written = field.optionalText()?.trim();
  if (!written) return undefined;
  const url = written.includes('://') ? written : `http://${written}`;
  if (/^https?:\/\/[^\s\p{C}{}]+$/iu.test(url) && URL.canParse(url)) return written;
  field.expected('an address such as http://localhost:11434, without variables', 'Correct it, or leave it out.');
}

function readModel(field: Field): string {
  const model = field.get('model').optionalText()?.trim();
  if (!model) field.fail('This profile has no "model".', 'Add the name of an Ollama model.');
  checkName(model, field);
  return model;
}

function toProfile(
  field: Field,
  source: Source,
  env: NodeJS.ProcessEnv,
  settings: Pick<Profile, 'name' | 'model' | 'description' | 'options'>,
  readOwnEndpoint: () => string | undefined,
): Profile {
  const fingerprintAt = (address?: string): string =>
    fingerprint([source.file, settings.model, address, settings.options]);
  const endpoint = env.OLLAMA_ENDPOINT || readOwnEndpoint();
  const profile = { ...settings, endpoint, origin: originOf(source, field), fingerprint: fingerprintAt(endpoint) };
  try {
    return env.OLLAMA_ENDPOINT ? { ...profile, writtenFingerprint: fingerprintAt(readOwnEndpoint()) } : profile;
  } catch {
    // A bad address does no harm while it is overridden.
    return profile;
  }
}

/** Hive's `models`. Continue has a list of the same name, whose items each name a provider. */
export function hiveModels(root: Field): Field[] {
  return root
    .get('models')
    .items()
    .filter((item) => !item.get('provider', 'uses').present);
}

export function readHiveProfile(field: Field, root: Field, source: Source, env: NodeJS.ProcessEnv): Profile {
  const model = readModel(field);
  const name = field.get('name').optionalText()?.trim() ?? model;
  checkName(name, field);
  const maxTokens = field.get('maxTokens').number(1, 10_000_000);
  const settings = {
    name,
    model,
    description: readDescription(field),
    options: {
      temperature: field.get('temperature').number(0, 2) ?? HIVE_TEMPERATURE,
      ...(maxTokens && { num_predict: Math.floor(maxTokens) }),
    },
  };
  const readOwnEndpoint = (): string | undefined =>
    readEndpoint(field.get('endpoint')) ?? readEndpoint(root.get('globalEndpoint'));
  return toProfile(field, source, env, settings, readOwnEndpoint);
}

/** MCP Host's `llmProvider`. */
export function readProvider(field: Field, source: Source, env: NodeJS.ProcessEnv): Profile {
  if (!isObject(field.value)) field.expected('an object', 'Write it as { "type": "ollama", "model": "..." }.');
  const type = field.get('type').optionalText() ?? 'ollama';
  if (looseName(type) !== 'ollama') {
    field
      .get('type')
      .fail(`Pannier runs Ollama models, not ${quoted(type)}.`, 'Set "type" to "ollama".', 'config-unsupported');
  }
  const model = readModel(field);
  const options: JsonObject = Object.fromEntries(
    field
      .get('parameters')
      .members()
      .map(({ key, value }) => [key, value]),
  );
  return toProfile(field, source, env, { name: model, model, options }, () => readEndpoint(field.get('url')));
}
