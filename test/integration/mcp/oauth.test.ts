import assert from 'node:assert/strict';
import { readdirSync, statSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '../../support/scratch.ts';
import { cleanUp, supervise } from '../../support/servers/harness.ts';
import { serveHttp, sessionServer } from '../../support/servers/http.ts';
import { protectedServer } from '../../support/servers/oauth.ts';

const browser = { openSignIn: async (_server: string, url: string) => (await fetch(url)).ok };

describe('OAuth', () => {
  afterEach(cleanUp);

  it('signs in, refreshes once for calls side by side, and signs in again when the refresh is refused', async () => {
    const { url, access, refresh, grants, calls, issuerHeaders } = await protectedServer();
    const { call } = await supervise({ s: { url, headers: { 'x-tenant-key': 'ours' } } }, { prompts: browser });
    await call('run');
    access.clear();
    await Promise.all([call('run'), call('run'), call('run')]);
    access.clear();
    refresh.clear();
    await call('run');
    assert.deepEqual([grants, calls.length], [['authorization_code', 'refresh_token', 'authorization_code'], 5]);
    assert.ok(!issuerHeaders.some((headers) => 'x-tenant-key' in headers));
  });

  it('keeps tokens in a private file for an unattended run, until sign-out', async () => {
    const { url, access, grants } = await protectedServer();
    const first = await supervise({ s: { url } }, { prompts: browser });
    await first.call('run');
    await first.supervisor.dispose();
    const secrets = path.join(first.home.data, 'secrets');
    const modes = readdirSync(secrets).map((name) => statSync(path.join(secrets, name)).mode & 0o777);
    if (process.platform !== 'win32') assert.deepEqual(modes, [0o600]);

    access.clear();
    const { call, supervisor, problem } = await supervise({ s: { url } }, { folder: first.folder });
    assert.deepEqual([(await call('run')).text, grants.at(-1)], ['ran', 'refresh_token']);
    await supervisor.signOut('s');
    await supervisor.startAll();
    assert.deepEqual([problem().code, readdirSync(secrets)], ['sign-in-needed', []]);
  });

  it('does not send a token to the address that an entry is changed to', async () => {
    const { url } = await protectedServer();
    const { call, configure } = await supervise({ s: { url } }, { prompts: browser });
    await call('run');
    const seen = new Set();
    const { handle } = sessionServer();
    const other = await serveHttp(
      (request, ...rest) => (seen.add(request.headers.authorization), handle(request, ...rest)),
    );
    await configure({ s: { url: other.url } });
    await call('run');
    assert.deepEqual([...seen], [undefined]);
  });

  it("waits past the server's timeout for the user, and ignores a return with the wrong state", async () => {
    const { url } = await protectedServer();
    async function openSignIn(server: string, page: string) {
      const back = new URL(page).searchParams.get('redirect_uri');
      assert.equal((await fetch(`${back}?code=wrong&state=wrong`)).status, 400);
      await sleep(1200);
      return browser.openSignIn(server, page);
    }
    const { call } = await supervise({ s: { url, timeout: 1 } }, { prompts: { openSignIn } });
    assert.equal((await call('run')).text, 'ran');
  });

  it('stops listening when the server is stopped in mid sign-in', async () => {
    const { url } = await protectedServer();
    let back: string | null = null;
    const openSignIn = async (_server, page) => Boolean((back = new URL(page).searchParams.get('redirect_uri')));
    const { supervisor } = await supervise({ s: { url } }, { prompts: { openSignIn } });
    const starting = supervisor.startAll();
    const address = await until(() => back);
    await Promise.all([supervisor.stop('s'), starting]);
    await assert.rejects(fetch(address));
  });

  it('asks once when the user declines, and opens no page that is not on the web', async () => {
    const opened: string[] = [];
    const { supervisor, problem } = await supervise(
      { declined: { url: (await protectedServer()).url }, file: { url: (await protectedServer('file:///page')).url } },
      { prompts: { openSignIn: async (server) => (opened.push(server), false) } },
    );
    await supervisor.startAll();
    assert.deepEqual(
      [opened, problem('declined').code, problem('file').code],
      [['declined'], 'sign-in-needed', 'sign-in-failed'],
    );
  });
});
