import { statSync } from 'node:fs';
import path from 'node:path';
import { describeAddress } from '../core/config/describe.ts';
import { readEnvFile } from '../core/config/dotenv.ts';
import { fingerprint } from '../core/config/fingerprint.ts';
import type { Marks } from '../core/config/marks.ts';
import { printable } from '../core/config/printable.ts';
import { fail, formatProblem, toProblem } from '../protocol/problem.ts';
import type { ClientPrompts } from './client-prompts.ts';
import type { ServeOptions } from './options.ts';

interface Variables {
  MCP_CONFIG_PATH?: string;
  OLLAMA_ENDPOINT?: string;
}

/** Hive's three variables: from the command line and the process, else from a `.env` once that is trusted. */
export class Environment {
  readonly variables: Variables;
  debug = false;
  /** Whether a `.env` named the config, which then needs trust as well. */
  configWasFound = false;
  private readonly file = path.resolve('.env');
  private readonly wanted: Variables = {};

  constructor(private readonly options: ServeOptions) {
    this.variables = { MCP_CONFIG_PATH: options.config || undefined, OLLAMA_ENDPOINT: options.settings.ollamaUrl };
  }

  async read(): Promise<void> {
    // A folder of that name is a Python environment.
    const isFolder = statSync(this.file, { throwIfNoEntry: false })?.isDirectory();
    const found = isFolder
      ? {}
      : await readEnvFile(this.file).catch((error: unknown): Record<string, string> => {
          this.options.log(formatProblem(toProblem(error)));
          return {};
        });
    this.debug = this.options.debug || /^(1|true|yes|\*|pannier.*)$/i.test(process.env.DEBUG ?? found.DEBUG ?? '');
    if (found.MCP_CONFIG_PATH && !this.variables.MCP_CONFIG_PATH)
      this.wanted.MCP_CONFIG_PATH = path.resolve(found.MCP_CONFIG_PATH);
    if (found.OLLAMA_ENDPOINT && !this.variables.OLLAMA_ENDPOINT) this.wanted.OLLAMA_ENDPOINT = found.OLLAMA_ENDPOINT;
  }

  describe(): object {
    const { MCP_CONFIG_PATH = null, OLLAMA_ENDPOINT } = this.variables;
    return {
      MCP_CONFIG_PATH,
      OLLAMA_ENDPOINT: OLLAMA_ENDPOINT ? describeAddress(OLLAMA_ENDPOINT) : null,
      DEBUG: this.debug,
    };
  }

  /** Takes in what the `.env` sets, or refuses: without it, prompts would go to other models than were meant. */
  async adopt(trust: Marks, prompts: ClientPrompts): Promise<void> {
    const { file, wanted } = this;
    const lines = [
      ...(wanted.MCP_CONFIG_PATH ? [`the config ${printable(wanted.MCP_CONFIG_PATH)}`] : []),
      ...(wanted.OLLAMA_ENDPOINT ? [`the Ollama at ${describeAddress(wanted.OLLAMA_ENDPOINT)}`] : []),
    ];
    const key = `dotenv:${fingerprint([file, wanted])}`;
    if (lines.length > 0 && !this.options.trust && !trust.has(key)) {
      if (!(await prompts.askTrust([{ file: printable(file), lines }]))) {
        const remedy = 'Start the server with --trust, or set the variables in its own environment.';
        fail('config-untrusted', `This file names ${lines.join(' and ')}, and has not been trusted.`, remedy, { file });
      }
      await trust.add(key, file).catch((error: unknown) => this.options.log(formatProblem(toProblem(error))));
    }
    Object.assign(this.variables, wanted);
    this.configWasFound = wanted.MCP_CONFIG_PATH !== undefined;
  }
}
