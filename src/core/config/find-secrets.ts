import type { Redactor } from './secrets.ts';
import type { ServerConfig, Transport } from './types.ts';

const SECRET_WORD =
  /(?:^|_)(?:(?:api|access|secret|private)?key|pass|passphrase|pat|auth|authorization|bearer|cookie|credentials?|sig|signature|jwt|dsn)s?$|(?:token|secret|password|passwd|.pwd)(?:_\d+)?$/;
const KNOWN_TOKEN = /\b(?:gh[pousr]_|github_pat_|glpat-|sk-|[sr]k_(?:live|test)_|xox[a-z]-|ntn_|hf_|AIza)[\w-]{16,}/g;
const AFTER_SCHEME = /\b(?:Bearer|Basic) +([\w+/=.~-]{6,})/gi;
const URL_PASSWORD = /:\/\/[^\s/:@]{0,200}:([^\s/]{1,500})@/g;
const NAME = /(?<![\w-])([\w-]+)["']?(?:=|: *)["']?/g;
const RANDOM_LOOKING = /^(?=.*\d)(?=.*[a-z])[\w=+-]{24,}$/i;
/** Stock passwords of development setups. Hiding them protects nothing, and would garble results. */
const STOCK = /^(password|postgres|secret|changeme|example|default|ollama|bearer|basic|true|false|none)$/i;

/** `GITHUB_TOKEN`, `apiKey` and `--password`, but not `MAX_TOKENS`, `KEY_FILE` or `GIT_ASKPASS`. */
export function isSecretName(name: string): boolean {
  return SECRET_WORD.test(
    name
      .replace(/([a-z])([A-Z])/g, '$1_$2')
      .replace(/[-. ]/g, '_')
      .toLowerCase(),
  );
}

function captures(text: string, pattern: RegExp): string[] {
  return [...text.matchAll(pattern)].map((match) => match[1] ?? match[0]);
}

function namedSecrets(text: string): string[] {
  const found: string[] = [];
  let end = 0;
  for (const { 0: whole, 1: name = '', index } of text.matchAll(NAME)) {
    if (index < end || !isSecretName(name)) continue;
    const value = /^[^\s"'&;,]*/.exec(text.slice(index + whole.length))?.[0] ?? '';
    found.push(value);
    end = index + whole.length + value.length;
  }
  return found;
}

/** Secrets within a longer text: a connection string, a header, JSON, `--token=...`. */
export function secretsInText(text: string): string[] {
  const marked = [KNOWN_TOKEN, AFTER_SCHEME, URL_PASSWORD].flatMap((pattern) => captures(text, pattern));
  return [...marked, ...namedSecrets(text), ...secretsInAddress(text)];
}

/** Some services put the key in the path, or in place of a user name. */
function secretsInAddress(text: string): string[] {
  const [, user = '', rest = ''] = /^(?:http|ws)s?:\/\/(?:([^/:@]*)@)?[^/?]*(.*)/i.exec(text) ?? [];
  return [
    user,
    ...rest
      .split(/[/?&#]/)
      .map((part) => part.replace(/^\w{1,20}=/, ''))
      .filter((part) => RANDOM_LOOKING.test(part)),
  ];
}

export function secretsInPair(name: string, value: string): string[] {
  return [...(isSecretName(name) ? [value] : []), ...secretsInText(value)];
}

/** Leaves out variables, which only say where a secret is. */
export function worthHiding(secret: string): boolean {
  return secret !== '' && !secret.includes('${') && !STOCK.test(secret);
}

export function secretsOf(transport: Transport): string[] {
  if (transport.type === 'stdio') {
    const { command, args, env } = transport;
    const flagOf = (index: number): string => /^--?[\w-]+$/.exec(args[index - 1] ?? '')?.[0] ?? '';
    return [
      ...secretsInText(command),
      ...args.flatMap((arg, index) => secretsInPair(arg.startsWith('--') ? '' : flagOf(index), arg)),
      ...Object.entries(env).flatMap(([name, value]) => secretsInPair(name, value ?? '')),
    ].filter(worthHiding);
  }
  const headers = Object.entries(transport.headers);
  return [
    ...secretsInText(transport.url),
    ...headers.flatMap(([name, value]) => secretsInPair(name, value)),
    ...headers.filter(([name, value]) => !/id$/i.test(name) && RANDOM_LOOKING.test(value)).map(([, value]) => value),
    transport.oauth?.clientSecret ?? '',
  ].filter(worthHiding);
}

/** Teaches the redactor what a config spells out, so that it is hidden before the server has ever started. */
export function rememberSecrets({ transport, envFile, secretFiles = [] }: ServerConfig, redactor: Redactor): void {
  const fromFiles = [envFile, ...secretFiles].flatMap((file) => Object.entries(file?.values ?? {}));
  const secrets = [...secretsOf(transport), ...fromFiles.flatMap(([name, value]) => secretsInPair(name, value))];
  for (const secret of secrets.filter(worthHiding)) redactor.add(secret);
}
