// `npm start`: opens VS Code with Pannier on the example workspace. Its profile is in .cache/, apart from your own.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import spawn from 'cross-spawn';
import { applyEdits, modify } from 'jsonc-parser';
import { messageOf } from '../src/protocol/problem.ts';
import { ensureOllama } from './ollama.ts';
import { downloadDesktop, hasScreen } from './vscode-desktop.ts';
import { startCodeServer } from './vscode-server.ts';

const WORKSPACE = path.resolve('examples/workspace');
const PROFILE = path.resolve('.cache/profile');
const MAC_CODE = '/Applications/Visual Studio Code.app/Contents/Resources/app/bin/code';

const interrupted = (): Promise<unknown> =>
  Promise.race(['SIGINT', 'SIGTERM', 'SIGHUP'].map((signal) => once(process, signal)));

function writeSettings(settings: Record<string, unknown>): void {
  const file = path.join(PROFILE, 'User', 'settings.json');
  let text = existsSync(file) ? readFileSync(file, 'utf8') : '{}';
  for (const [key, value] of Object.entries(settings)) {
    text = applyEdits(text, modify(text, [key], value, { formattingOptions: { insertSpaces: true } }));
  }
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, text);
}

function installedDesktop(): string | undefined {
  // The `code` of a remote session only forwards to a window elsewhere.
  if (!hasScreen || process.env.PANNIER_CODE_SERVER || process.env.VSCODE_IPC_HOOK_CLI) return undefined;
  return ['code', MAC_CODE].find((program) => spawn.sync(program, ['--version']).status === 0);
}

async function openDesktop(program: string): Promise<void> {
  const args = [
    `--user-data-dir=${PROFILE}`,
    `--extensions-dir=${path.join(PROFILE, 'desktop-extensions')}`,
    `--extensionDevelopmentPath=${path.resolve('.')}`,
    '--disable-workspace-trust',
    // A downloaded build on Linux lacks the setuid helper that the sandbox needs.
    ...(process.platform === 'linux' && path.isAbsolute(program) ? ['--no-sandbox'] : []),
    WORKSPACE,
    path.join(WORKSPACE, 'README.md'),
  ];
  const code = spawn(program, args, { stdio: 'ignore', env: { ...process.env, ELECTRON_RUN_AS_NODE: undefined } });
  console.log('\nVS Code is opening. Choose Pannier in the activity bar. Ctrl-C here when you are done.');
  // `code` returns at once with 0, and leaves its window open.
  const [status] = await Promise.race([once(code, 'exit'), interrupted().then(() => ['stop'])]);
  if (status === 0) await interrupted();
  else if (status !== 'stop') throw new Error(`VS Code ended with ${status}. To see why, run: ${program} --verbose`);
}

/** code-server is a shell, and any web page can reach loopback. So it has a password, which this link enters. */
async function serveSignInLink(origin: string, password: string): Promise<string> {
  const body = new URLSearchParams({ password });
  const login = await fetch(`${origin}/login`, { method: 'POST', body, redirect: 'manual' });
  const file = origin.replace('http', 'vscode-remote') + path.join(WORKSPACE, 'README.md');
  const query = new URLSearchParams({ folder: WORKSPACE, payload: JSON.stringify([['openFile', file]]) });
  const headers = { 'set-cookie': login.headers.getSetCookie(), location: `${origin}/?${query}` };
  const relay = createServer(({ url }, response) =>
    (url === `/${password}` ? response.writeHead(302, headers) : response.writeHead(404)).end(),
  );
  await once(relay.listen(0, '127.0.0.1').unref(), 'listening');
  return `http://127.0.0.1:${(relay.address() as AddressInfo).port}/${password}`;
}

async function openInBrowser(): Promise<void> {
  if (spawn.sync('npm', ['run', '--silent', 'package'], { stdio: ['ignore', 'ignore', 'inherit'] }).status !== 0) {
    throw new Error('The extension could not be packaged. To see why, run: npm run package');
  }
  const password = randomBytes(16).toString('hex');
  const server = await startCodeServer({
    profile: PROFILE,
    vsix: path.resolve('pannier.vsix'),
    args: ['--auth=password', '--disable-workspace-trust'],
    env: { PASSWORD: password },
  });
  const link = await serveSignInLink(server.origin, password);
  console.log(`\nOpen ${link}\nand choose Pannier in the activity bar. Ctrl-C here when you are done.`);
  if (hasScreen)
    spawn(process.platform === 'darwin' ? 'open' : 'xdg-open', [link], { stdio: 'ignore' })
      .on('error', () => {})
      .unref();
  await interrupted();
  await server.stop();
}

async function start(): Promise<void> {
  const ollama = await ensureOllama('start');
  try {
    writeSettings({
      'pannier.ollama.url': ollama.url,
      'pannier.model': ollama.model,
      'telemetry.telemetryLevel': 'off',
      'workbench.startupEditor': 'none',
      'workbench.secondarySideBar.defaultVisibility': 'hidden',
      'git.openRepositoryInParentFolders': 'never',
    });
    const desktop = installedDesktop() ?? (await downloadDesktop());
    await (desktop ? openDesktop(desktop) : openInBrowser());
  } finally {
    await ollama.stop();
  }
}

await start().catch((error: unknown) => {
  console.error(messageOf(error));
  process.exitCode = 1;
});
process.exit();
