// VS Code in a browser (code-server, on loopback), for machines that cannot download or show the desktop build.
import { execFile, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';

const CACHED = path.resolve('.cache/code-server');
const PACKAGE = 'code-server=4.114';

interface CodeServerOptions {
  /** Holds the settings, extensions and logs. */
  profile: string;
  vsix?: string;
  env?: NodeJS.ProcessEnv;
  args?: string[];
}

interface CodeServer {
  origin: string;
  stop(): Promise<void>;
}

const entryOf = (prefix: string): string => path.join(prefix, 'share/code-server/out/node/entry.js');

/** `PANNIER_CODE_SERVER` may name a prefix that holds bin/node and share/code-server. */
function ensureCodeServer(): string {
  const prefix = process.env.PANNIER_CODE_SERVER ?? CACHED;
  if (existsSync(entryOf(prefix))) return prefix;
  if (prefix !== CACHED) throw new Error(`PANNIER_CODE_SERVER is ${prefix}, but ${entryOf(prefix)} is missing.`);
  console.log('Installing code-server from conda-forge into .cache/ (once)');
  const args = ['create', '--yes', '--prefix', prefix, '--override-channels', '--channel', 'conda-forge', PACKAGE];
  const { error, status } = spawnSync('micromamba', args, { stdio: 'inherit' });
  if (error)
    throw new Error(
      'code-server is installed by micromamba. Get it with: "${SHELL}" <(curl -L micro.mamba.pm/install.sh)',
    );
  if (status !== 0) throw new Error(`code-server could not be installed. Try: micromamba ${args.join(' ')}`);
  return prefix;
}

export async function startCodeServer({ profile, vsix, env, args = [] }: CodeServerOptions): Promise<CodeServer> {
  const prefix = ensureCodeServer();
  // Not bin/code-server, which splits its arguments at spaces.
  const node = path.join(prefix, 'bin/node');
  const common = [
    entryOf(prefix),
    `--config=${path.join(profile, 'config.yaml')}`,
    `--user-data-dir=${profile}`,
    `--extensions-dir=${path.join(profile, 'extensions')}`,
  ];
  // With the hook of a surrounding VS Code set, code-server would hand its arguments to that one.
  const fullEnv = { ...process.env, EXTENSIONS_GALLERY: '{}', VSCODE_IPC_HOOK_CLI: undefined, ...env };
  if (vsix) await promisify(execFile)(node, [...common, '--force', '--install-extension', vsix], { env: fullEnv });

  const quiet = ['--disable-telemetry', '--disable-update-check', '--disable-proxy', '--ignore-last-opened'];
  const server = spawn(node, [...common, '--bind-addr=127.0.0.1:0', ...quiet, ...args], {
    env: fullEnv,
    detached: true,
  });
  const exited = once(server, 'exit');
  const kill = (): void => {
    if (server.pid && server.exitCode === null && !server.signalCode) process.kill(-server.pid, 'SIGKILL');
  };
  // Ahead of handlers that remove the profile, which a running server keeps writing to.
  process.prependOnceListener('exit', kill);
  const origin = await new Promise<string>((resolve, reject) => {
    let output = '';
    const read = (chunk: Buffer): void => {
      output = (output + chunk).slice(-4000);
      const address = /listening on (http:\/\/127\.0\.0\.1:\d+)\//.exec(output)?.[1];
      if (address) resolve(address);
    };
    server.stdout.on('data', read);
    server.stderr.on('data', read);
    exited.then(() => reject(new Error(`code-server did not start:\n${output}`)), reject);
  });
  return {
    origin,
    async stop() {
      process.off('exit', kill);
      kill();
      await exited;
    },
  };
}
