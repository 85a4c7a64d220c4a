import { isObject } from '../../protocol/tools.ts';
import { type Field, looseName } from './field.ts';
import { placeholdersIn } from './placeholders.ts';
import { refuseMissingPackage } from './presets.ts';
import { quoted } from './printable.ts';
import type { RemoteTransport, StdioTransport, Transport } from './types.ts';

const TYPES = new Map<string, Transport['type']>([
  ['stdio', 'stdio'],
  ['local', 'stdio'],
  ['http', 'http'],
  ['streamablehttp', 'http'],
  ['httpstream', 'http'],
  ['streamable', 'http'],
  ['remote', 'http'],
  ['sse', 'sse'],
  ['ws', 'websocket'],
  ['websocket', 'websocket'],
]);

/** Cursor takes a whole command line as `command`. Other commands with a space in them are paths. */
const COMMAND_LINE = /^(npx|npm|pnpm|yarn|bunx?|deno|node|uvx?|pipx|python3?|py|docker|podman|go|java|dotnet|cmd|env) /;

export function isServerAddress(url: string): boolean {
  return /^(https?|wss?|unix|pipe):\/\//i.test(url) && URL.canParse(url);
}

export function addressOf(entry: Field): Field {
  return entry.get('httpUrl', 'url', 'serverUrl');
}

/** An object, or mcphost's list of "Name: value" or "NAME=value". */
function readPairs(field: Field, separator: string): [string, string | null][] {
  if (!Array.isArray(field.value)) {
    const members = field.members().filter(({ key }) => !key.startsWith('//'));
    return members.map((item) => [item.key, item.present ? item.text() : null]);
  }
  return field.items().map((item) => {
    const [name = '', ...rest] = item.text().split(separator);
    if (rest.length === 0) item.expected(`a name and a value with "${separator}" between them`, 'Add the value.');
    return [name.trim(), rest.join(separator)];
  });
}

function splitCommand(text: string, hasArgs: boolean): string[] {
  if (hasArgs || !COMMAND_LINE.test(text)) return [text];
  const words = text.match(/(?:"[^"]*"|'[^']*'|\$\{[^${}]*\}|\S)+/g) ?? [];
  return words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'));
}

function readStdio(entry: Field, defaultCwd: string): StdioTransport {
  const field = entry.get('command');
  const argFields = entry.get('args').items();
  const misspelt = entry.get('arguments');
  if (misspelt.present && !entry.get('args').present)
    misspelt.fail('A server has no setting called "arguments".', 'Rename it to "args".');
  const isList = Array.isArray(field.value);
  const words = isList ? field.texts() : splitCommand(field.optionalText()?.trim() ?? '', argFields.length > 0);
  const [command, ...args] = [...(words ?? []), ...argFields.map((arg) => arg.text())];
  if (!command) return field.fail('This server has no "command" or "url".', 'Add the one that starts or reaches it.');
  [...(isList ? field.items() : [field]), ...argFields].forEach(refuseMissingPackage);
  const env = Object.fromEntries([entry.get('environment'), entry.get('env')].flatMap((set) => readPairs(set, '=')));
  return { type: 'stdio', command, args, env, cwd: entry.get('cwd').optionalText() ?? defaultCwd };
}

function readOAuth(field: Field): RemoteTransport['oauth'] {
  const scopes = field.get('scopes', 'scope');
  const settings = Object.entries({
    clientId: field.get('clientId').optionalText(),
    clientSecret: field.get('clientSecret').optionalText(),
    clientMetadataUrl: field.get('clientMetadataUrl').optionalText(),
    scopes: typeof scopes.value === 'string' ? scopes.value.match(/\S+/g)?.slice() : scopes.texts(),
  }).filter(([, value]) => value !== undefined);
  return settings.length > 0 ? Object.fromEntries(settings) : undefined;
}

function readHeaders(entry: Field): Record<string, string> {
  const apiKey = entry.get('apiKey').optionalText();
  const headers: [string, string][] = apiKey ? [['Authorization', `Bearer ${apiKey}`]] : [];
  for (const field of [entry.get('requestOptions').get('headers'), entry.get('headers')]) {
    for (const [name, value] of readPairs(field, ':')) {
      if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name)) {
        field.fail('A header has a name that HTTP does not allow.', 'Use letters, digits and hyphens.');
      }
      if (value !== null) headers.push([name, value.trim()]);
    }
  }
  return Object.fromEntries(headers);
}

function readRemote(entry: Field, type: RemoteTransport['type']): RemoteTransport {
  const field = addressOf(entry);
  const url = field.optionalText()?.trim() ?? field.fail('This remote server has no "url".', 'Add its address.');
  if (!isServerAddress(url) && placeholdersIn(url).length === 0) {
    field.expected('an address that starts with http(s)://, ws(s)://, unix:// or pipe://', 'Correct it.');
  }
  const oauth = readOAuth(entry.get('oauth', 'auth'));
  return { type: /^wss?:/i.test(url) ? 'websocket' : type, url, headers: readHeaders(entry), ...(oauth && { oauth }) };
}

function readType(entry: Field): Transport['type'] {
  const field = entry.get('type', 'transport', 'transportType');
  const written = field.optionalText();
  // Hosts disagree on what a bare URL means. `http` falls back to SSE, so it reaches both.
  if (!written) return addressOf(entry).present && !entry.get('command').present ? 'http' : 'stdio';
  if (looseName(written) === 'builtin') {
    const remedy = 'Remove it: Pannier has its own tools for files and web pages.';
    field.fail('This server is built into mcphost, and Pannier cannot start it.', remedy, 'config-unsupported');
  }
  const type = TYPES.get(looseName(written));
  return type ?? field.fail(`${quoted(written)} is not a transport.`, 'Use "stdio", "http", "sse" or "websocket".');
}

/** Any host's way to say how a server is reached. Variables stay as written. */
export function readTransport(server: Field, defaultCwd: string): Transport {
  const entry = isObject(server.get('transport').value) ? server.get('transport') : server;
  const type = readType(entry);
  return type === 'stdio' ? readStdio(entry, defaultCwd) : readRemote(entry, type);
}
