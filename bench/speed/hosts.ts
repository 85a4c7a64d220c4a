// Starts each host as its users do, on one question.
import { execFileSync, spawn, type ChildProcess } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { environmentWith } from '../../test/support/python.ts';
import { scratch } from '../../test/support/scratch.ts';
import { NOTES_QUESTION, npmServer, writeConfig, type Servers } from '../rig.ts';

export interface Launch {
  url: string;
  model: string;
  folder: string;
  servers: Servers;
  /** Kept between launches, as a user's is. */
  home: string;
}

interface Running {
  /** Of the host's own process, without its servers. Linux only. */
  peakMegabytes(): number;
  ended(): boolean;
  stop(): void;
}

const PEERS = path.resolve('.cache/peers');
/** Package, program, arguments. */
const SERVERS: Record<string, [string, string, ...string[]]> = {
  'chrome-devtools': ['chrome-devtools-mcp@1.17.0', 'chrome-devtools-mcp', '--no-usage-statistics'],
  context7: ['@upstash/context7-mcp@4.7.1', 'context7-mcp'],
  github: ['@modelcontextprotocol/server-github@2025.4.8', 'mcp-server-github'],
  kubernetes: ['mcp-server-kubernetes@4.1.7', 'mcp-server-kubernetes'],
  notion: ['@notionhq/notion-mcp-server@2.5.2', 'notion-mcp-server'],
  playwright: ['@playwright/mcp@0.0.88', 'playwright-mcp'],
  'sequential-thinking': [
    '@modelcontextprotocol/server-sequential-thinking@2026.8.31',
    'mcp-server-sequential-thinking',
  ],
};
const IN_PTY = 'import pty, sys; pty.spawn(sys.argv[1:])';
let ollmcp = '';

export async function installPeers(): Promise<void> {
  ollmcp = path.join(await environmentWith('ollmcp==0.33.3'), 'ollmcp');
  const packages = ['@continuedev/cli@1.5.47', ...Object.values(SERVERS).map(([name]) => name)];
  if (packages.every((name) => existsSync(path.join(PEERS, 'node_modules', name.replace(/@[\d.]+$/, ''))))) return;
  execFileSync('npm', ['install', '--prefix', PEERS, '--no-audit', '--ignore-scripts', ...packages], {
    stdio: 'inherit',
  });
}

/** The ten servers of the catalogs, for real. Several would reach the network, so no tool of theirs is ever called. */
export function realServers(folder: string): Servers {
  const installed = Object.entries(SERVERS).map(([name, [, program, ...args]]) => {
    return [name, { command: process.execPath, args: [path.join(PEERS, 'node_modules/.bin', program), ...args] }];
  });
  const own = {
    everything: npmServer('everything'),
    filesystem: npmServer('filesystem', folder),
    memory: npmServer('memory'),
  };
  return { ...Object.fromEntries(installed), ...own };
}

export const HOSTS: Record<string, (launch: Launch) => Running> = {
  Pannier({ url, model, folder, servers, home }) {
    const args = [
      path.resolve('dist/cli.js'),
      '-p',
      NOTES_QUESTION,
      '--no-stdin',
      '--yes',
      '--config',
      configIn(home, servers),
    ];
    return watch(start(process.execPath, [...args, '--ollama-url', url, '--model', model], folder, home));
  },
  Continue({ url, model, folder, servers, home }) {
    const models = [{ name: model, provider: 'ollama', model, apiBase: url, capabilities: ['tool_use'] }];
    const mcpServers = Object.entries(servers).map(([name, entry]) => ({ name, ...entry }));
    const config = path.join(
      scratch({ 'c.yaml': JSON.stringify({ name: 'bench', version: '1.0.0', schema: 'v1', models, mcpServers }) }),
      'c.yaml',
    );
    const child = start(
      process.execPath,
      [path.join(PEERS, 'node_modules/.bin/cn'), '--config', config, '--auto', '-p', NOTES_QUESTION],
      folder,
      home,
    );
    child.stdin?.end();
    return watch(child);
  },
  ollmcp({ url, model, folder, servers }) {
    const home = scratch({ '.config/ollmcp/config.json': JSON.stringify({ model, hilSettings: { enabled: false } }) });
    const child = start(
      'python3',
      ['-c', IN_PTY, ollmcp, '-m', model, '-H', url, '-j', writeConfig(servers)],
      folder,
      home,
    );
    let asked = false;
    child.stdout?.on('data', (chunk: Buffer) => {
      if (!asked && (asked = String(chunk).includes('❯'))) child.stdin?.write(`${NOTES_QUESTION}\r`);
    });
    return watch(child, () => Number.parseInt(readFileSync(`/proc/${child.pid}/task/${child.pid}/children`, 'utf8')));
  },
};

const configs = new Map<string, string>();

/** The same file each time, since Pannier's cached tool lists hang on it. */
function configIn(home: string, servers: Servers): string {
  if (!configs.has(home)) configs.set(home, writeConfig(servers));
  return configs.get(home) ?? '';
}

function start(program: string, args: string[], cwd: string, home: string): ChildProcess {
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    PANNIER_HOME: home,
    TERM: 'xterm',
    LANG: 'C.UTF-8',
    DO_NOT_TRACK: '1',
  };
  const child = spawn(program, args, { cwd, env, detached: true, stdio: ['pipe', 'pipe', 'ignore'] });
  child.stdout.resume();
  return child;
}

function watch(child: ChildProcess, hostPid = (): number => child.pid ?? 0): Running {
  let peak = 0;
  const ended = (): boolean => child.exitCode !== null || child.signalCode !== null;
  const peakMegabytes = (): number => {
    try {
      peak =
        Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${hostPid()}/status`, 'utf8'))?.[1] ?? peak * 1024) / 1024;
    } catch {
      // It has ended, and the last reading stands.
    }
    return peak;
  };
  const reading = setInterval(peakMegabytes, 100);
  const stop = (): void => {
    clearInterval(reading);
    if (child.pid && !ended()) process.kill(-child.pid, 'SIGKILL');
  };
  return { peakMegabytes, ended, stop };
}
