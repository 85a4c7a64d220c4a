import path from 'node:path';
import { fail } from '../../protocol/problem.ts';
import { envFileValues, secretValue } from './env-files.ts';
import { rememberSecrets, secretsInPair, worthHiding } from './find-secrets.ts';
import { answerInput, type InputContext } from './inputs.ts';
import { expandTilde } from './paths.ts';
import { knownValue, type Placeholder, splitPlaceholders, type Surroundings } from './placeholders.ts';
import { printable, quoted } from './printable.ts';
import { isServerAddress } from './read-transport.ts';
import type { Redactor } from './secrets.ts';
import type { RemoteTransport, ServerConfig, StdioTransport, Transport } from './types.ts';

export interface VariableContext extends Surroundings, InputContext {
  redactor: Redactor;
  /** `${file}`, `${config:x}`, `${command:x}` and the like. `commandArgs` come from an input of type `command`. */
  editorVariable?(name: string, argument?: string, commandArgs?: unknown): Promise<string | undefined>;
}

/** Fills in one server's variables, in one pass: a value is never searched for further variables. */
class Resolver {
  private readonly known = new Map<string, string>();

  constructor(
    private readonly server: ServerConfig,
    private readonly context: VariableContext,
  ) {}

  async stdio(written: StdioTransport): Promise<StdioTransport> {
    const command = await this.expand(expandTilde(written.command));
    if (!command.trim()) this.fail('variable-unset', 'The command is empty.', 'Set the variable that it names.');
    const args: string[] = [];
    for (const arg of written.args) args.push(await this.expand(expandTilde(arg)));
    const cwd = path.resolve(this.server.origin.folder, await this.expand(expandTilde(written.cwd)));
    const env = { ...(await envFileValues(this.server, this.context.folders)), ...(await this.expandAll(written.env)) };
    return { type: 'stdio', command, args, env, cwd };
  }

  async remote(written: RemoteTransport): Promise<RemoteTransport> {
    const url = (await this.expand(written.url)).trim();
    if (!isServerAddress(url)) {
      this.fail('variable-unset', 'The URL is not valid with its variables filled in.', 'Check that each one is set.');
    }
    const headers = await this.expandAll(written.headers);
    for (const [name, value] of Object.entries(headers)) {
      headers[name] = value.trim();
      // fetch would refuse it too, quoting the value.
      if (/[^\t\x20-\x7e\xa1-\xff]/.test(value.trim())) {
        const message = `The header ${quoted(name)} holds a line break, a no-break space or another odd character.`;
        this.fail('config-invalid', message, 'Correct its value.');
      }
    }
    const oauth = written.oauth && (await this.expandAll(written.oauth));
    return { type: written.type, url, headers, ...(oauth && { oauth }) };
  }

  private async expandAll<T extends object>(values: T): Promise<T> {
    const entries: [string, unknown][] = [];
    for (const [name, value] of Object.entries(values)) {
      entries.push([name, typeof value === 'string' ? await this.expand(value) : value]);
    }
    return Object.fromEntries(entries) as T;
  }

  private async expand(text: string): Promise<string> {
    let expanded = '';
    for (const part of splitPlaceholders(text)) {
      if (typeof part !== 'string' && !this.known.has(part.written)) await this.lookUp(part);
      expanded += typeof part === 'string' ? part : this.known.get(part.written);
    }
    return expanded;
  }

  private async lookUp(placeholder: Placeholder): Promise<void> {
    const { server, context } = this;
    const { kind, name, written } = placeholder;
    const input = kind === 'input' ? server.inputs?.find(({ id }) => id === name) : undefined;
    let value = knownValue(placeholder, server.origin, context);
    if (placeholder.kind === 'editor') value = await context.editorVariable?.(name, placeholder.argument);
    else if (kind === 'secret') value = await secretValue(name, server, context.env);
    else if (input?.command) value = await context.editorVariable?.('command', input.command, input.args);
    else if (input) value = await answerInput(server, input, context);
    if (value === undefined) {
      const remedy = context.editorVariable
        ? 'Open or set what it refers to.'
        : 'It needs VS Code: write the value instead.';
      this.fail('variable-unset', `${printable(written)} has no value here.`, remedy);
    }
    const secrets = kind === 'secret' || input?.password ? [value] : secretsInPair(name, value);
    for (const secret of secrets.filter(worthHiding)) context.redactor.add(secret);
    this.known.set(written, value);
  }

  private fail(code: string, message: string, remedy: string): never {
    fail(code, message, remedy, { file: this.server.origin.file, line: this.server.origin.line });
  }
}

/** The transport to start. This reads files, asks questions and runs editor commands: call it only after consent. */
export async function resolveTransport(server: ServerConfig, context: VariableContext): Promise<Transport> {
  const resolver = new Resolver(server, context);
  const written = server.transport;
  const transport = await (written.type === 'stdio' ? resolver.stdio(written) : resolver.remote(written));
  rememberSecrets({ ...server, transport }, context.redactor);
  return transport;
}
