import { existsSync, readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { decodeConfig } from '../core/config/config-file.ts';
import type { ConfigSources } from '../core/config/load.ts';
import { expandTilde } from '../core/config/paths.ts';
import type { Settings } from '../core/settings.ts';
import { fail } from '../protocol/problem.ts';
import type { Options } from './options.ts';

export const DEFAULT_CONFIG = 'config.json';
const MCPHOST_FILES = ['.mcphost', '.mcp'].flatMap((name) => ['yml', 'yaml', 'json'].map((type) => `${name}.${type}`));

export function settingsFrom(options: Options): Settings {
  const { model, temperature, window, thinking, messageWindow, shareRoots, maxSteps } = options;
  const sampling = {
    num_predict: options.maxTokens,
    top_p: options.topP,
    top_k: options.topK,
    stop: options.stopSequences,
  };
  return {
    model,
    temperature,
    window,
    thinking,
    messageWindow,
    shareRoots,
    ollamaUrl: ollamaUrlFrom(options),
    maxSteps: maxSteps === 0 ? Infinity : maxSteps,
    systemPrompt: options.systemPrompt && textOrFile(options.systemPrompt),
    options: Object.fromEntries(Object.entries(sampling).filter(([, value]) => value !== undefined)),
  };
}

export function sourcesFrom(options: Options): ConfigSources {
  const { config } = options;
  const folders = [process.cwd()];
  // The flag wins over a profile's endpoint, as the variable does.
  const env = { ...process.env, OLLAMA_ENDPOINT: ollamaUrlFrom(options) };
  if (config) return { folders, env, explicitFiles: [resolvePath(config)] };
  const userFiles = MCPHOST_FILES.map((name) => path.join(homedir(), name));
  return { folders, env, userFiles, workspaceFiles: [path.resolve(DEFAULT_CONFIG)] };
}

export function resolveRoot(root: string): string {
  const folder = resolvePath(root);
  if (statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return folder;
  return fail('root-not-found', `${folder} is not a folder.`, 'Give --root a folder that exists.');
}

/** No shell expands `~` in `--config=~/mcp.json`, on Windows, or in an MCP client's config. */
export function resolvePath(typed: string): string {
  return path.resolve(expandTilde(typed));
}

function ollamaUrlFrom({ ollamaUrl }: Options): string | undefined {
  return ollamaUrl || process.env.OLLAMA_ENDPOINT || undefined;
}

function textOrFile(value: string): string {
  const file = resolvePath(value);
  if (existsSync(file) && statSync(file).isFile()) return decodeConfig(file, readFileSync(file)).trim();
  if (!/^\S+\.(md|txt|json)$/i.test(value)) return value;
  return fail('system-prompt-not-found', `${file} does not exist.`, 'Give --system-prompt a file, or the text itself.');
}
