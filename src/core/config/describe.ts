import { isSecretName, secretsInText, secretsOf, worthHiding } from './find-secrets.ts';
import { type Placeholder, placeholdersIn } from './placeholders.ts';
import { printable } from './printable.ts';
import { HIDDEN } from './secrets.ts';
import type { EnvFile, Input, ServerConfig, StdioTransport, TrustRequest } from './types.ts';

function hide(text: string, secrets: string[]): string {
  return [...new Set(secrets)]
    .filter(worthHiding)
    .sort((a, b) => b.length - a.length)
    .reduce((rest, secret) => rest.replaceAll(secret, HIDDEN), text);
}

/** Quotes show where an argument starts and ends. */
function word(text: string): string {
  return /^[^\s"']+$/.test(text) ? text : `"${text.replaceAll('"', '\\"')}"`;
}

/** An address without its password or keys. Its host is never hidden, whatever else it is said to be. */
export function describeAddress(url: string): string {
  const [, scheme = '', user = '', host = '', rest = ''] =
    /^([\w+]+:\/\/)?([^/\\?#]*@)?([^/\\?#]*)(.*)$/s.exec(url) ?? [];
  // A variable may turn what looks like a user name into the host.
  const login = user.includes('${') ? user.replace(/:[^:${}]*@$/, `:${HIDDEN}@`) : user && `${HIDDEN}@`;
  return printable(`${scheme}${login}${host}${hide(rest, secretsInText(url))}`);
}

/** The command line or URL, without secrets. */
export function describeServer({ transport }: ServerConfig): string {
  if (transport.type !== 'stdio') return describeAddress(transport.url);
  // Hidden before quoting, which would change a secret's spelling. No argument holds a NUL.
  const parts = hide([transport.command, ...transport.args].join('\0'), secretsOf({ ...transport, env: {} })).split(
    '\0',
  );
  return printable(parts.map(word).join(' '));
}

/** Unless its name says secret, a value may be code or a place, as in NODE_OPTIONS, and has to stay readable. */
function visibleValue(name: string, value: string): string {
  if (isSecretName(name)) return hide(value, [value]);
  if (/^[\w+]+:\/\/\S+$/.test(value)) return describeAddress(value);
  return value.replace(/\b(Bearer|Basic) [\w+/=.~-]+(?="|$)/g, `$1 ${HIDDEN}`);
}

function setting(name: string, value: string): string {
  return `${word(name)}=${word(visibleValue(name, value))}`;
}

function fileLines({ path, values }: EnvFile): string[] {
  if (!values) return [`reads variables from ${path}`];
  return Object.entries(values).map(([name, value]) => `with ${setting(name, value)} from ${path}`);
}

function inputLine({ id, command, args, options, default: preset }: Input, verb: string): string {
  if (command)
    return `runs the editor command ${command} ${JSON.stringify(args) ?? ''} and ${verb} its result as ${id}`;
  const offered = [...(preset ? [preset] : []), ...(options ?? []).map(({ value }) => value)];
  const offers = offered.length > 0 ? ` (it offers ${offered.map((value) => setting(id, value)).join(', ')})` : '';
  return `${verb} your answer to the question ${word(id)}${offers}`;
}

/** What a variable takes from the user, in words, since `${X}` in a long line is easy to miss. */
function takenLines(placeholder: Placeholder, verb: string): string[] {
  if (placeholder.kind === 'env') return [`${verb} your environment variable ${placeholder.name}`];
  if (placeholder.kind === 'secret') return [`${verb} your secret ${placeholder.name}`];
  if (placeholder.kind !== 'editor') return [];
  if (placeholder.name === 'command') return [`runs the editor command ${placeholder.argument} and ${verb} its result`];
  return [`${verb} ${placeholder.written} from your editor`];
}

/** No argument is hidden: one that poses as a key could be the package or the script that runs. */
function commandLines({ command, args, cwd, env }: StdioTransport): string[] {
  return [
    [command, ...args].map(word).join(' '),
    ...(cwd === '.' ? [] : [`in ${word(cwd)}`]),
    ...Object.entries(env).map(([name, value]) =>
      value === null ? `without ${name}` : `with ${setting(name, value)}`,
    ),
  ];
}

function trustLines(server: ServerConfig): string[] {
  const { transport, envFile, secretFiles = [], inputs = [] } = server;
  const verb = transport.type === 'stdio' ? 'is given' : 'is sent';
  const [first, ...details] =
    transport.type === 'stdio'
      ? commandLines(transport)
      : [
          describeAddress(transport.url),
          ...Object.entries(transport.headers).map(([name, value]) => `with the header ${setting(name, value)}`),
        ];
  const more = new Set([
    ...(server.wantsSandbox ? ['asks for a sandbox, but Pannier has none: it will run with all your rights'] : []),
    ...placeholdersIn(transport).flatMap((placeholder) => takenLines(placeholder, verb)),
    ...inputs.map((input) => inputLine(input, verb)),
    ...details,
    ...[...(envFile ? [envFile] : []), ...secretFiles].flatMap(fileLines),
  ]);
  // A long run of spaces could push the rest out of sight.
  const shown = (line: string): string => printable(line).replace(/ {9,}/g, (run) => `[${run.length} spaces]`);
  return [shown(`${server.id}: ${first}`), ...[...more].map((line) => `  ${shown(line)}`)];
}

/** All that decides what these servers run and what they are given, by file. */
export function trustRequests(servers: ServerConfig[]): TrustRequest[] {
  return [...new Set(servers.map(({ origin }) => origin.file))].map((file) => ({
    file: printable(file),
    lines: servers.filter(({ origin }) => origin.file === file).flatMap(trustLines),
  }));
}
