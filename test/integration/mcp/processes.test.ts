import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { scratch, until } from '../../support/scratch.ts';
import { FIXTURE, fixtureEntry, isAlive, linesOf } from '../../support/servers/fixture.ts';
import { cleanUp, cleanUpLater, supervise } from '../../support/servers/harness.ts';

const posix = process.platform === 'win32' ? it.skip : it;
const windows = process.platform === 'win32' ? it : it.skip;

/** As behind npx: the server is a grandchild, and it does not end when its input does. */
function wrapped(fault = 'stubborn') {
  const { args } = fixtureEntry({ fault, pids: 'pids' });
  const script = `require('fs').appendFileSync('pids', process.pid + '\\n');
    require('child_process').spawn(process.execPath, process.argv.slice(1), { stdio: 'inherit' })`;
  return { command: process.execPath, args: ['-e', script, '--', ...args] };
}

function programs(files: Record<string, string>): string {
  const folder = scratch(files);
  for (const name of Object.keys(files)) chmodSync(path.join(folder, name), 0o755);
  return folder;
}

const LAUNCHER = `#!/bin/sh\nexec "${process.execPath}" "${FIXTURE}" "$@"\n`;

describe("a server's processes", () => {
  afterEach(cleanUp);

  it('are all gone after five restarts and a quit', async () => {
    const { supervisor, folder } = await supervise({ s: wrapped('deaf') });
    for (let runs = 0; runs < 6; runs++) await supervisor.restart('s');
    await supervisor.dispose();
    const pids = linesOf(path.join(folder, 'pids'));
    assert.equal(pids.length, 12);
    await until(() => !pids.some(isAlive), 1000);
  }).timeout(40_000);

  posix('are all gone when only the wrapper is killed', async () => {
    const { supervisor, folder, problem, status } = await supervise({ s: wrapped() });
    await supervisor.startAll();
    const [wrapper, server] = linesOf(path.join(folder, 'pids'));
    process.kill(Number(wrapper), 'SIGKILL');
    await until(() => status().state.kind === 'failed');
    assert.equal(problem().message, 'The server "s" was ended by SIGKILL.');
    await until(() => !isAlive(server!));
  });

  it('are all gone when the host is killed outright', async () => {
    const folder = scratch();
    const script = fileURLToPath(new URL('../../support/servers/host.ts', import.meta.url));
    const entries = JSON.stringify({ a: wrapped(), b: wrapped() });
    const host = spawn(process.execPath, ['--import=tsx', script, entries, folder], {
      env: { ...process.env, TMPDIR: folder, TEMP: folder },
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    cleanUpLater(() => host.kill('SIGKILL'));
    assert.equal(String(await once(host.stdout, 'data')).trim(), 'ready,ready');
    const pids = linesOf(path.join(folder, 'pids'));
    assert.deepEqual(pids.map(isAlive), [true, true, true, true]);
    host.kill('SIGKILL');
    await until(() => !pids.some(isAlive));
  });

  it("get the host's whole environment, with the entry's over it", async () => {
    const env = { ...process.env, KEPT: 'kept', CHANGED: 'old', UNSET: 'set', ELECTRON_RUN_AS_NODE: '1' };
    const { call } = await supervise({ s: { ...fixtureEntry(), env: { CHANGED: 'new', UNSET: null } } }, { env });
    const names = ['KEPT', 'CHANGED', 'UNSET', 'ELECTRON_RUN_AS_NODE'];
    const values = await Promise.all(names.map(async (name) => (await call('env', { name })).text));
    assert.deepEqual(values, ['kept', 'new', 'undefined', 'undefined']);
  });

  posix('are found on a PATH that only the shell profile sets', async () => {
    const bin = programs({ launcher: LAUNCHER });
    const home = scratch({ '.profile': `echo Welcome\nPATH="${bin}:$PATH"; export PATH\n` });
    const env = { PATH: '/usr/bin:/bin', SHELL: '/bin/sh', HOME: home };
    const { call, problem } = await supervise(
      { s: { command: 'launcher' }, other: { command: 'no-such-program' } },
      { env },
    );
    assert.ok((await call('env', { name: 'PATH' })).text.startsWith(bin));
    assert.equal(problem('other').code, 'command-not-found');
    assert.ok(problem('other').detail!.includes(`\n${bin}\n`));
  });

  posix('are never taken from the workspace by a bare name', async () => {
    const folder = programs({ launcher: '#!/bin/sh\ntouch ran\n' });
    const { supervisor, problem } = await supervise(
      { s: { command: 'launcher' } },
      { folder, env: { PATH: '.::/bin' } },
    );
    await supervisor.startAll();
    assert.deepEqual([problem().code, existsSync(path.join(folder, 'ran'))], ['command-not-found', false]);
  });

  it("run on the host's own Node when there is no other", async () => {
    const env = { SystemRoot: process.env.SystemRoot, PATH: scratch() };
    const { call } = await supervise({ s: { ...fixtureEntry(), command: 'node' } }, { env });
    assert.equal((await call('echo', { text: 'hi' })).text, 'hi');
  });

  windows('start from a .cmd file, with their arguments intact', async () => {
    const bin = scratch({ 'shim.cmd': `@"${process.execPath}" "${FIXTURE}" %*\r\n` });
    const pids = path.join(scratch(), 'My Files');
    const { supervisor } = await supervise({ s: { command: 'shim', args: ['--pids', pids], env: { PATH: bin } } });
    await supervisor.startAll();
    assert.equal(linesOf(pids).length, 1);
  });

  posix('fail with the real cause', async () => {
    const bin = programs({ crlf: '#!/bin/sh\r\necho\r\n' });
    const { supervisor, problem } = await supervise({
      folder: { ...fixtureEntry(), cwd: 'nowhere' },
      mode: { command: path.join(scratch({ plain: LAUNCHER }), 'plain') },
      crlf: { command: path.join(bin, 'crlf') },
      usage: { command: process.execPath, args: ['-p', '"Usage: not a server"'] },
    });
    await supervisor.startAll();
    assert.match(problem('folder').message, /The folder ".*nowhere" does not exist/);
    assert.match(problem('mode').remedy, /Make it executable/);
    assert.match(problem('crlf').remedy, /CRLF/);
    assert.deepEqual([problem('usage').code, problem('usage').detail], ['server-crashed', 'Usage: not a server']);
  });
});
