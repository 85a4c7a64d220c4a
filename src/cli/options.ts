import { Command, InvalidArgumentError, Option } from 'commander';
import { version } from '../../package.json';
import { printable } from './printable.ts';

export interface Options {
  prompt?: string;
  config?: string;
  model?: string;
  ollamaUrl?: string;
  root?: string;
  continue?: boolean;
  json?: boolean;
  quiet?: boolean;
  debug?: boolean;
  stdin?: boolean;
  yes?: boolean;
  allow?: string[];
  trust?: boolean;
  unattended?: boolean;
  allowPrivateHosts?: boolean;
  shareRoots?: boolean;
  singleTurn?: boolean;
  thinking?: 'auto' | 'on' | 'off';
  window?: number;
  maxSteps?: number;
  messageWindow?: number;
  systemPrompt?: string;
  temperature?: number;
  maxTokens?: number;
  topP?: number;
  topK?: number;
  stopSequences?: string[];
  saveConfig?: boolean;
  for?: string;
  preload?: boolean;
}

interface Invocation {
  command: 'chat' | 'tools' | 'servers' | 'doctor' | 'serve';
  options: Options;
}

const USAGE_ERROR = 2;
const CHAT_FLAGS = ['prompt', 'continue'];

function numberIn(least: number, most: number, whole = false): (text: string) => number {
  return (text) => {
    const value = text.trim() ? Number(text) : NaN;
    if (value >= least && value <= most && (!whole || Number.isInteger(value))) return value;
    const range = most === Infinity ? `of at least ${least}` : `from ${least} to ${most}`;
    throw new InvalidArgumentError(`Give a ${whole ? 'whole ' : ''}number ${range}.`);
  };
}

const count = (least: number): ((text: string) => number) => numberIn(least, Infinity, true);
const list = (text: string, earlier: string[] = []): string[] => [...earlier, ...text.split(',')];
const names = (text: string, earlier?: string[]): string[] => list(text, earlier).map((name) => name.trim());

function defineOptions(program: Command): void {
  program
    .option('-p, --prompt <text>', 'answer once and exit; "-" reads the text from stdin')
    .option('--continue', "go on with this folder's last chat")
    .option('--config <file>', 'an MCP config to trust and use (default: config.json, after asking)')
    .option('--root <dir>', 'the one folder that the built-in file tools may use')
    .option('--stdin', 'with -p, wait for piped input however long it takes')
    .option('--no-stdin', 'with -p, do not read stdin')
    .option('--save-config', 'write the model and the Ollama URL into the config file')
    .optionsGroup('Model:')
    .option('-m, --model <name>', 'an Ollama model or a profile (default: the best one installed)')
    .option('--ollama-url <url>', 'where Ollama runs (default: OLLAMA_HOST, else this machine)')
    .addOption(new Option('--thinking <mode>', 'whether the model thinks first').choices(['auto', 'on', 'off']))
    .option('--window <tokens>', 'the context window', count(512))
    .option('--single-turn', 'at most one tool call, then the answer')
    .option('--max-steps <n>', 'model requests in a turn; 0 for no limit', count(0))
    .option('--message-window <n>', 'send only the last n messages', count(1))
    .option('--system-prompt <text>', 'instructions, or a file that holds them')
    .option('--temperature <n>', 'from 0 to 2', numberIn(0, 2))
    .option('--max-tokens <n>', 'the longest reply', count(1))
    .option('--top-p <n>', 'from 0 to 1', numberIn(0, 1))
    .option('--top-k <n>', 'how many tokens to sample from', count(0))
    .option('--stop-sequences <list>', 'texts that end a reply, with commas between', list)
    .optionsGroup('Consent:')
    .option('--yes', 'approve tool calls')
    .option('--allow <tool>', 'approve calls to this tool; may be repeated', names)
    .option('--trust', 'approve config found in this folder, for this run')
    .option('--unattended', 'the text is from a stranger: naming a file or an address is not consent')
    .option('--allow-private-hosts', 'let pages be fetched from private addresses')
    .option('--share-roots', 'tell servers which folder is open')
    .optionsGroup('Output:')
    .option('--json', 'print JSON: for a chat, one event a line')
    .option('--quiet', 'print only the answer and problems')
    .option('--debug', "print Pannier's and the servers' logs");
  // The spellings of mcphost and MCP Host: see docs/migrating.md.
  for (const option of [
    new Option('--ollama-model <name>'),
    new Option('--provider-url <url>'),
    new Option('--provider <name>').choices(['ollama']),
    new Option('--compact'),
  ]) {
    program.addOption(option.hideHelp());
  }
}

/** Exits on `--help`, `--version` and a usage error. */
export function parseArguments(argv: string[]): Invocation {
  let invocation: Invocation | undefined;
  const choose = (command: Invocation['command']) => (_: unknown, parsed: Command) => {
    const { ollamaModel, providerUrl, ...options } = parsed.optsWithGlobals();
    const stray = command !== 'chat' && CHAT_FLAGS.find((flag) => flag in options);
    if (stray) parsed.error(`error: option '--${stray}' is for a chat, and does nothing with '${command}'`);
    invocation = { command, options: { model: ollamaModel, ollamaUrl: providerUrl, ...options } };
  };
  const program = new Command('pannier')
    .description('Chat with a local Ollama model that can use the tools of any MCP server.')
    .version(version)
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ writeErr: (text) => process.stderr.write(printable(text)) })
    .showHelpAfterError('Ask a question with: pannier -p "TEXT". For all options: pannier --help')
    .exitOverride(({ exitCode }) => process.exit(exitCode && USAGE_ERROR))
    .action(choose('chat'));
  defineOptions(program);
  program
    .command('tools')
    .description('list the tools and what each costs in tokens')
    .option('--for <text>', 'show only those that this question would be offered')
    .action(choose('tools'));
  program.command('servers').description('list the MCP servers and their state').action(choose('servers'));
  program.command('doctor').description('test Ollama, the model and each server').action(choose('doctor'));
  program
    .command('serve')
    .description('offer local models as an MCP server on stdio')
    .option('--no-preload', 'load each model at its first query')
    .action(choose('serve'));
  program.parse(argv);
  return invocation ?? program.help();
}
