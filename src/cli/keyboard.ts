import { createInterface } from 'node:readline';
import { Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { printable } from './printable.ts';
import type { Screen } from './screen.ts';
import type { Style } from './style.ts';

const { stdin, stderr } = process;
/** Lines that come closer together than this were pasted. */
const BURST_MS = 25;

interface Question {
  /** Shown above the prompt. */
  lines?: [text: string, style?: Style][];
  prompt: string;
  hidden?: boolean;
  signal?: AbortSignal;
}

/** Reads from the person at the terminal, one question at a time. */
export class Keyboard {
  /** Newest first. */
  history: string[] = [];
  private queue: Promise<unknown> = Promise.resolve();
  private typedAhead = '';

  constructor(
    private readonly screen: Screen,
    private readonly closing: AbortSignal,
  ) {}

  /** Undefined when the person gave no answer. Keys pressed before the question was shown never answer it. */
  ask(question: Question): Promise<string | undefined> {
    return this.inTurn(async () => {
      if (question.signal?.aborted) return undefined;
      await this.setAsideTypedKeys();
      for (const [text, style] of question.lines ?? []) this.screen.show(text, style);
      return this.read(question);
    });
  }

  /** The next message of a chat; a pasted block is one message. Undefined at Ctrl-D, or Ctrl-C on an empty line. */
  readMessage(onDraft: (draft: string) => void): Promise<string | undefined> {
    return this.inTurn(() => this.read({ prompt: '> ' }, onDraft));
  }

  private inTurn<T>(read: () => Promise<T>): Promise<T> {
    const result = this.queue.then(() => this.screen.whileAsking(read));
    this.queue = result.catch(() => undefined);
    return result;
  }

  private async setAsideTypedKeys(): Promise<void> {
    const keep = (keys: Buffer): void => void (this.typedAhead += keys.toString());
    stdin.setRawMode(true).on('data', keep).resume();
    await sleep(BURST_MS);
    stdin.setRawMode(false).off('data', keep).pause();
  }

  private read({ prompt, hidden, signal }: Question, onDraft?: (draft: string) => void): Promise<string | undefined> {
    const stop = signal ? AbortSignal.any([signal, this.closing]) : this.closing;
    if (stop.aborted || stdin.readableEnded) return Promise.resolve(undefined);
    const output = hidden ? new Writable({ write: (_chunk, _encoding, done) => done() }) : stderr;
    const history = onDraft ? this.history : [];
    const reader = createInterface({ input: stdin, output, terminal: true, history, historySize: 500 });
    const onKey = (): void => onDraft?.(reader.line);
    const close = (): void => reader.close();
    const lines: string[] = [];
    let burst: NodeJS.Timeout | undefined;
    let answer: string | undefined;

    stdin.on('keypress', onKey);
    stop.addEventListener('abort', close);
    reader.on('line', (line) => {
      lines.push(line);
      clearTimeout(burst);
      burst = setTimeout(() => {
        if (onDraft && reader.line) return;
        answer = lines.join('\n');
        close();
      }, BURST_MS);
    });
    reader.on('SIGINT', () => {
      if (onDraft && reader.line) {
        lines.length = 0;
        for (const name of ['e', 'u']) reader.write(null, { ctrl: true, name });
        return;
      }
      close();
      if (!onDraft) process.emit('SIGINT');
    });
    reader.setPrompt(printable(prompt));
    reader.prompt();
    if (hidden) stderr.write(printable(prompt));
    if (onDraft) {
      reader.write(printable(this.typedAhead).replace(/\s+/g, ' '));
      this.typedAhead = '';
    }
    return new Promise((resolve) =>
      reader.once('close', () => {
        clearTimeout(burst);
        stdin.off('keypress', onKey);
        stop.removeEventListener('abort', close);
        if (hidden || lines.length === 0) stderr.write('\n');
        resolve(answer ?? (stop.aborted || lines.length === 0 ? undefined : lines.join('\n')));
      }),
    );
  }
}
