import type { JsonObject } from '../../protocol/tools.ts';
import type { Field } from './field.ts';

interface Preset {
  name: string;
  description: string;
  entry: JsonObject;
}

function preset(name: string, description: string, line: string, more: JsonObject = {}): Preset {
  const [command, ...args] = line.split(' ');
  return { name, description, entry: { type: 'stdio', command, args, ...more } };
}

export const SERVER_PRESETS: Preset[] = [
  preset(
    'filesystem',
    'Read, write and move files in the workspace (needs Node.js)',
    'npx -y @modelcontextprotocol/server-filesystem ${workspaceFolder}',
  ),
  preset('fetch', 'Read web pages (needs uv)', 'uvx mcp-server-fetch'),
  // It is archived, and crashes on version 2 of the Python SDK.
  preset(
    'sqlite',
    'Query a SQLite database (needs uv)',
    'uvx --with mcp<2 mcp-server-sqlite --db-path ${workspaceFolder}/data.db',
  ),
  preset('git', 'Read and change the Git repository (needs uv)', 'uvx mcp-server-git --repository ${workspaceFolder}'),
  // Left to itself it keeps its memory in npx's cache, which is shared by all projects and may be cleared.
  preset('memory', 'Remember facts between chats (needs Node.js)', 'npx -y @modelcontextprotocol/server-memory', {
    env: { MEMORY_FILE_PATH: '${workspaceFolder}/.mcp-memory.jsonl' },
  }),
];

/** Tutorials name npm packages for servers that were only ever published for Python. */
export function refuseMissingPackage(word: Field): void {
  const [, missing, name] = /(?:^|\s)(@modelcontextprotocol\/server-(fetch|sqlite))(?=$|[@\s])/.exec(word.text()) ?? [];
  const real = SERVER_PRESETS.find((other) => other.name === name)?.entry;
  if (!real) return;
  const remedy = `Use the real server, which needs uv: "command": "${real.command}", "args": ${JSON.stringify(real.args)}.`;
  word.fail(`The npm package ${missing} does not exist.`, remedy, 'package-not-found');
}
