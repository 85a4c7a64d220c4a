import { homedir } from 'node:os';
import path from 'node:path';
import { isObject, type JsonObject } from '../../protocol/tools.ts';
import { decodeConfig, readConfigBytes } from './config-file.ts';
import { describeServer } from './describe.ts';
import { fingerprint } from './fingerprint.ts';
import { entriesIn, serverLists } from './layout.ts';
import { parseConfig } from './parse.ts';
import { readServer } from './read-server.ts';
import { continueFiles } from './sources.ts';
import type { ServerConfig } from './types.ts';

interface ImportableServer {
  host: string;
  file: string;
  name: string;
  /** Without secrets, which `entry` may hold. */
  summary: string;
  entry: JsonObject;
}

/** Claude Code keeps its history in the same file as its servers. */
const MAX_MEGABYTES = 20;

function applicationData(home: string, env: NodeJS.ProcessEnv): string {
  if (process.platform === 'win32') return env.APPDATA ?? path.join(home, 'AppData', 'Roaming');
  if (process.platform === 'darwin') return path.join(home, 'Library', 'Application Support');
  return env.XDG_CONFIG_HOME ?? path.join(home, '.config');
}

async function hostFiles(home: string, env: NodeJS.ProcessEnv): Promise<Record<string, string[]>> {
  const data = applicationData(home, env);
  const atHome = (...names: string[]): string[] => names.map((name) => path.join(home, name));
  const inEditors = (file: string): string[] =>
    ['Code', 'Code - Insiders', 'VSCodium', 'Cursor'].map((editor) =>
      path.join(data, editor, 'User/globalStorage', file),
    );
  return {
    'Claude Desktop': [path.join(data, 'Claude', 'claude_desktop_config.json')],
    'Claude Code': atHome('.claude.json'),
    Cursor: atHome('.cursor/mcp.json'),
    Cline: inEditors('saoudrizwan.claude-dev/settings/cline_mcp_settings.json'),
    Roo: inEditors('rooveterinaryinc.roo-cline/settings/mcp_settings.json'),
    Windsurf: atHome('.codeium/windsurf/mcp_config.json'),
    Gemini: atHome('.gemini/settings.json'),
    'Copilot CLI': [path.join(env.COPILOT_HOME ?? path.join(home, '.copilot'), 'mcp-config.json')],
    mcphost: atHome(...['.mcphost', '.mcp'].flatMap((name) => [`${name}.yml`, `${name}.yaml`, `${name}.json`])),
    Continue: [...atHome('.continue/config.yaml'), ...(await continueFiles(home))],
    ollmcp: atHome('.config/ollmcp/mcp.json', '.config/ollmcp/mcp.local.json'),
  };
}

/** An entry that means the same in whichever file it is put. */
function toEntry(server: ServerConfig): JsonObject {
  const { transport, description, includeTools, excludeTools, timeoutMs } = server;
  const entry = {
    ...transport,
    ...(transport.type === 'stdio' && transport.cwd === '~' && { cwd: undefined }),
    envFile: server.envFile?.path,
    description,
    disabled: server.disabled || undefined,
    sandboxEnabled: server.wantsSandbox || undefined,
    includeTools,
    excludeTools,
    timeout: timeoutMs && (timeoutMs > 3600 ? timeoutMs : timeoutMs / 1000),
  };
  const isSet = (value: unknown): boolean => (isObject(value) ? Object.keys(value).length > 0 : value !== undefined);
  return Object.fromEntries(Object.entries(entry).filter(([, value]) => isSet(value)));
}

async function serversIn(file: string, home: string, env: NodeJS.ProcessEnv): Promise<ServerConfig[]> {
  const bytes = await readConfigBytes(file, { maxMegabytes: MAX_MEGABYTES });
  if (!bytes) return [];
  const root = await parseConfig(file, decodeConfig(file, bytes));
  const read = [root, ...root.get('projects').members()].flatMap((section) =>
    serverLists(section, section !== root)
      .flatMap(({ list, inputs }) => entriesIn(list, inputs))
      .map((entry) => readServer(entry, { file, kind: 'user', folder: home }, { folders: [], env })),
  );
  return (await Promise.allSettled(read)).flatMap((result) => (result.status === 'fulfilled' ? [result.value] : []));
}

/** The servers of other hosts on this machine. What is broken there is that host's to report, and is left out. */
export async function findImportableServers(env: NodeJS.ProcessEnv = process.env): Promise<ImportableServer[]> {
  const home = (process.platform === 'win32' ? env.USERPROFILE : env.HOME) ?? homedir();
  const found = new Map<string, ImportableServer>();
  for (const [host, files] of Object.entries(await hostFiles(home, env))) {
    for (const file of files) {
      for (const server of await serversIn(file, home, env).catch(() => [])) {
        const entry = toEntry(server);
        const key = fingerprint([server.name, entry]);
        if (!found.has(key)) found.set(key, { host, file, name: server.name, summary: describeServer(server), entry });
      }
    }
  }
  return [...found.values()];
}
