import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import spawn from 'cross-spawn';
import { fail, messageOf, type Problem } from '../../protocol/problem.ts';
import type { StdioTransport } from '../config/types.ts';
import { resolveCommand } from './command.ts';
import { waitAtMost } from './deadlines.ts';
import { LineSplitter } from './lines.ts';
import { MESSAGE_BYTES } from './limits.ts';
import { endTree, startTree } from './process-tree.ts';
import { tidyLine } from './server-log.ts';
import type { ConnectionContext } from './types.ts';

const STDERR_LINE_BYTES = 64 * 1024;
const KEPT_LINES = 20;
const POLITE_EXIT_MS = 500;
const LAST_OUTPUT_MS = 200;

/** A stdio server's process, with all that it starts. It knows nothing of the protocol. */
export class ServerProcess {
  onLine?: (line: string, tooLong: boolean) => void;
  /** Resolves, with what to tell the user, once the process has ended and its last output is in. */
  readonly ended: Promise<Problem>;
  private readonly exited: Promise<string>;
  private readonly lastLines: string[] = [];
  private stopping?: Promise<void>;

  static async start(transport: StdioTransport, context: ConnectionContext): Promise<ServerProcess> {
    const { file, env } = await resolveCommand(transport, context.options.variables.env);
    context.signal.throwIfAborted();
    try {
      const child = startTree((options) =>
        spawn(file, transport.args, { ...options, env, cwd: transport.cwd, windowsHide: true }),
      );
      await once(child, 'spawn');
      return new ServerProcess(child as ChildProcessWithoutNullStreams, context);
    } catch (error) {
      const remedy =
        (error as NodeJS.ErrnoException).code === 'ENOENT'
          ? 'Install the interpreter that its first line names, and check that the line does not end in CRLF.'
          : 'Check that it runs in a terminal.';
      fail('command-not-executable', `"${file}" could not be started.`, remedy, { detail: messageOf(error) });
    }
  }

  private constructor(
    private readonly child: ChildProcessWithoutNullStreams,
    private readonly context: ConnectionContext,
  ) {
    const stdout = new LineSplitter(MESSAGE_BYTES, (line, tooLong) =>
      this.onLine ? this.onLine(line, tooLong) : this.note(line),
    );
    const stderr = new LineSplitter(STDERR_LINE_BYTES, (line) => this.note(line));
    child.stdout.on('data', (chunk: Buffer) => stdout.push(chunk));
    child.stderr.on('data', (chunk: Buffer) => stderr.push(chunk));
    // A broken pipe means that the process is ending, which `ended` reports better.
    child.on('error', () => undefined).stdin.on('error', () => undefined);
    child.stdout.on('end', () => void this.stop());

    const closed = new Promise((resolve) => child.on('close', resolve));
    this.exited = new Promise((resolve) =>
      child.on('exit', (code, signal) => resolve(signal ? `was ended by ${signal}` : `exited with code ${code}`)),
    );
    this.ended = this.exited.then(async (how) => {
      // A child of the server may hold the pipes open for ever.
      await waitAtMost(LAST_OUTPUT_MS, closed);
      stdout.flush();
      stderr.flush();
      return {
        code: 'server-crashed',
        message: `The server "${context.server.id}" ${how}.`,
        remedy: 'See its last output for the cause, then restart it.',
        detail: this.lastOutput(),
      };
    });
  }

  write(line: string): void {
    this.child.stdin.write(`${line}\n`);
  }

  /** Output that is not part of the protocol. */
  note(line: string): void {
    if (this.lastLines.push(line.slice(0, STDERR_LINE_BYTES)) > KEPT_LINES) this.lastLines.shift();
    this.context.log(line);
  }

  lastOutput(): string | undefined {
    return this.lastLines.map((line) => tidyLine(line, this.context.redact)).join('\n') || undefined;
  }

  /** Closes its input, then terminates the tree, then kills it. */
  stop(): Promise<void> {
    return (this.stopping ??= (async () => {
      this.child.stdin.end();
      await waitAtMost(POLITE_EXIT_MS, this.exited);
      await endTree(this.child);
      await waitAtMost(2 * LAST_OUTPUT_MS, this.ended);
      this.child.stdout.destroy();
      this.child.stderr.destroy();
    })());
  }
}
