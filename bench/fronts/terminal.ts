import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import path from 'node:path';
import { scratch } from '../../test/support/scratch.ts';
import { timing, type Front } from './front.ts';
import type { Stage } from './stage.ts';

const PATIENCE_MS = 60_000;

/** How to start the built `pannier` on the stage. */
export function pannier(
  { config, env, folder }: Stage,
  ...more: string[]
): { command: string; args: string[]; cwd: string; env: Record<string, string> } {
  const args = [path.resolve('dist/cli.js'), '--config', config, '--yes', '--allow-private-hosts', ...more];
  const home = scratch();
  const { PATH = '', SystemRoot = '' } = process.env;
  return {
    command: process.execPath,
    args,
    cwd: folder,
    env: { PATH, SystemRoot, HOME: home, USERPROFILE: home, ...env },
  };
}

class Run {
  readonly ended: Promise<string>;
  private readonly child: ChildProcessWithoutNullStreams;
  private readonly changes = new EventEmitter();
  private output = '';

  constructor(stage: Stage, ...more: string[]) {
    const { command, args, ...options } = pannier(stage, ...more);
    this.child = spawn(command, args, options);
    for (const stream of [this.child.stdout, this.child.stderr]) {
      stream.setEncoding('utf8').on('data', (text: string) => {
        this.output += text;
        this.changes.emit('output');
      });
    }
    this.ended = once(this.child, 'close').then(() => this.output);
  }

  async send(line: string, until: string): Promise<string> {
    this.output = '';
    this.child.stdin.write(`${line}\n`);
    const signal = AbortSignal.timeout(PATIENCE_MS);
    while (!this.output.includes(until)) await once(this.changes, 'output', { signal });
    return this.output;
  }

  end(): Promise<string> {
    this.child.stdin.end();
    return this.ended;
  }
}

/** A running chat, through pipes. */
export function openChat(stage: Stage): Front {
  let run: Run | undefined;
  const close = async (): Promise<void> => {
    await run?.end();
    run = undefined;
  };
  return {
    async prepare({ text, turns }) {
      if (turns) {
        await close();
        stage.saveChat(turns);
      }
      const chat = (run ??= new Run(stage, ...(turns ? ['--continue'] : [])));
      // A process that has just started would be timed on its first turn, which the column for -p has.
      await (turns ? chat.send('Ready?', 'Heard: Ready?') : chat.send('/clear', 'This is a new chat.'));
      return timing((ending) => chat.send(text, ending));
    },
    reconnect: close,
    close,
  };
}

/** `pannier -p`, from the start of its process to the end. */
export function openOneShot(stage: Stage): Front {
  return {
    async prepare({ text, turns }) {
      if (turns) stage.saveChat(turns);
      return timing(() => new Run(stage, '-p', text, ...(turns ? ['--continue'] : [])).end());
    },
    // So that the tool list is cached, as it is from the second run on.
    reconnect: () => new Run(stage, 'tools').end(),
    close: async () => undefined,
  };
}
