import assert from 'node:assert/strict';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { STARTED_BY_PANNIER } from '../../../src/core/mcp/types.ts';
import { scratch, until } from '../../support/scratch.ts';
import { fixtureEntry, isAlive, linesOf } from '../../support/servers/fixture.ts';
import { cleanUp, problemOf, supervise } from '../../support/servers/harness.ts';

const file = (name = 'lines') => path.join(scratch(), name);
const quietly = { signal: new AbortController().signal, onProgress() {} };

describe('the supervisor', () => {
  afterEach(cleanUp);

  it('starts servers side by side, and no bad one holds up the rest', async () => {
    const { supervisor, status, problem, folder } = await supervise({
      silent: fixtureEntry({ fault: 'silent' }),
      missing: { command: path.join(scratch(), 'nothing') },
      exits: fixtureEntry({ fault: 'exit' }),
      good: fixtureEntry(),
    });
    const starting = supervisor.startAll();
    await until(() => status('good').state.kind === 'ready' && status('exits').state.kind === 'failed');
    assert.equal(status('silent').state.kind, 'starting');
    assert.equal(problem('missing').code, 'command-not-found');
    const { message, detail, file, line } = problem('exits');
    assert.deepEqual(
      [message, detail, file],
      ['The server "exits" exited with code 3.', 'fatal: crashed on purpose', path.join(folder, 'mcp.json')],
    );
    assert.ok(line! > 1);
    await supervisor.stop('silent');
    await starting;
    assert.equal(status('silent').state.kind, 'stopped');
  });

  it('starts a server once for all who want it, and marks it as its own child', async () => {
    const pids = file();
    const env = { [STARTED_BY_PANNIER]: null };
    const { supervisor, call } = await supervise({ s: { ...fixtureEntry({ pids, fault: 'strict' }), env } });
    const [, , { text }] = await Promise.all([
      supervisor.startAll(),
      supervisor.start('s'),
      call('env', { name: STARTED_BY_PANNIER }),
    ]);
    assert.equal(text, '1');
    assert.equal(linesOf(pids).length, 1);
  });

  it('lists from the cache in a later run, and starts the server at the first call', async () => {
    const pids = file();
    const entries = { s: fixtureEntry({ pids }) };
    const first = await supervise(entries);
    assert.deepEqual(await first.supervisor.listTools({ start: false }), []);
    const names = (await first.tools()).map(({ name }) => name);
    await first.supervisor.dispose();

    const { supervisor, call, status } = await supervise(entries, { folder: first.folder });
    const [cached] = await supervisor.listTools({ start: true });
    assert.deepEqual(
      cached!.tools.map(({ name }) => name),
      names,
    );
    assert.deepEqual([linesOf(pids).length, status().state.kind], [1, 'stopped']);
    assert.equal((await call('echo', { text: 'é' })).text, 'é');
    assert.equal(linesOf(pids).length, 2);
    assert.equal((await supervisor.listTools({ start: true }))[0]!.tools, cached!.tools);
  });

  it('asks the server again when the cache is damaged', async () => {
    const first = await supervise({ s: fixtureEntry() });
    await first.tools();
    await first.supervisor.dispose();
    const cache = path.join(first.home.cache, 'servers');
    writeFileSync(path.join(cache, readdirSync(cache)[0]!), '{"about":"","tools":[null],"prompts":[],"resources":[]}');
    const { call } = await supervise({ s: fixtureEntry() }, { folder: first.folder });
    assert.equal((await call('echo', { text: 'hi' })).text, 'hi');
  });

  it('refuses a cached tool that is no longer read-only, and then offers the new one', async () => {
    const [tools, counter] = [file(), file()];
    const serve = (readOnlyHint) =>
      writeFileSync(tools, JSON.stringify([{ name: 't', inputSchema: {}, annotations: { readOnlyHint } }]));
    serve(true);
    const { supervisor, call } = await supervise({ s: fixtureEntry({ tools, counter }) });
    await supervisor.startAll();
    await supervisor.stopAll();
    serve(false);
    assert.equal((await problemOf(call('t'))).code, 'tool-changed');
    assert.deepEqual(linesOf(counter), []);
    await call('t');
    assert.deepEqual(linesOf(counter), ['t {}']);
  });

  it('has the new list by the time that a call which changed it returns', async () => {
    const list = file();
    writeFileSync(list, '[{"name":"raw"}]');
    const { call, tools } = await supervise({ s: fixtureEntry({ tools: list }) });
    await tools();
    writeFileSync(list, '[{"name":"raw"},{"name":"new"}]');
    await call('raw', { notify: 'notifications/tools/list_changed' });
    assert.deepEqual(
      (await tools()).map(({ name }) => name),
      ['raw', 'new'],
    );
  });

  it('restarts only what changed, and stops what was removed', async () => {
    const [same, changed, removed, idle] = [file(), file(), file(), file()];
    const entries = { same: fixtureEntry({ pids: same }), changed: fixtureEntry({ pids: changed }) };
    const { supervisor, configure, status } = await supervise({ removed: fixtureEntry({ pids: removed }), ...entries });
    await supervisor.startAll();
    await configure({
      ...entries,
      changed: fixtureEntry({ pids: changed, delay: 1 }),
      idle: fixtureEntry({ pids: idle }),
    });
    await until(() => status('changed').state.kind === 'ready');
    assert.deepEqual(
      [same, changed, removed, idle].map((pids) => linesOf(pids).map(isAlive)),
      [[true], [false, true], [false], []],
    );
  });

  it('keeps switches for a later run, and obeys the filters of the config', async () => {
    const entries = {
      a: { ...fixtureEntry({ only: 'echo,count,big' }), excludeTools: ['big'] },
      b: fixtureEntry(),
      c: { ...fixtureEntry(), disabled: true },
    };
    const first = await supervise(entries);
    const count = (await first.tools()).find(({ name }) => name === 'count')!;
    await first.supervisor.setEnabled('a', false, 'count');
    await first.supervisor.setEnabled('b', false);
    assert.equal(first.status('b').state.kind, 'stopped');
    assert.equal((await problemOf(first.supervisor.callTool(count, {}, quietly))).code, 'tool-changed');
    assert.equal((await problemOf(first.supervisor.setEnabled('c', true))).code, 'server-disabled');
    await first.supervisor.dispose();

    const { supervisor, tools } = await supervise(entries, { folder: first.folder });
    assert.deepEqual(
      (await tools()).map(({ server, name }) => `${server.id}.${name}`),
      ['a.echo'],
    );
    await supervisor.setEnabled('a', true, 'count');
    assert.equal((await tools()).length, 2);
  });

  it('starts nothing once disposed of, nor leaves what was starting', async () => {
    const pids = file();
    const { supervisor } = await supervise({ s: fixtureEntry({ pids, delay: 60_000 }) });
    const starting = supervisor.startAll();
    await until(() => linesOf(pids).length);
    await Promise.all([supervisor.dispose(), starting]);
    await supervisor.startAll();
    assert.deepEqual(linesOf(pids).map(isAlive), [false]);
  });

  describe('with config from a workspace', () => {
    async function setUp(answers: boolean[], folder?: string) {
      const asked: string[] = [];
      const askTrust = async (requests) => (asked.push(JSON.stringify(requests)), answers.shift() ?? false);
      const entries = { a: fixtureEntry({ pids: 'pids' }), b: fixtureEntry({ pids: 'pids' }) };
      const host = await supervise(entries, { fromWorkspace: true, prompts: { askTrust }, folder });
      return { ...host, entries, asked, pids: () => linesOf(path.join(host.folder, 'pids')) };
    }

    it('starts nothing after a no, and asks again only on Connect', async () => {
      const { supervisor, tools, asked, pids, status } = await setUp([false, true]);
      assert.deepEqual(await Promise.all([tools(), tools()]), [[], []]);
      assert.equal((await problemOf(supervisor.readResource('a', 'x:y'))).code, 'server-untrusted');
      assert.deepEqual([asked.length, pids(), status().state.kind], [1, [], 'untrusted']);
      await supervisor.startAll();
      assert.deepEqual([asked.length, pids().length], [2, 2]);
      assert.match(asked[1]!, /a: .*fixture\.mjs.*b: .*fixture\.mjs/);
    });

    it('remembers a yes until the entry changes or the trust is revoked', async () => {
      const first = await setUp([true]);
      await first.supervisor.startAll();
      await first.supervisor.dispose();
      const { supervisor, configure, entries, asked, pids } = await setUp([], first.folder);
      await supervisor.startAll();
      assert.deepEqual([asked, pids().length], [[], 4]);
      await configure({ ...entries, a: fixtureEntry({ pids: 'pids', delay: 1 }) });
      await supervisor.revokeTrust('b');
      assert.deepEqual(
        supervisor.statuses().map(({ state }) => state.kind),
        ['untrusted', 'untrusted'],
      );
      assert.deepEqual(pids().map(isAlive), [false, false, false, false]);
    });
  });

  it('keeps a secret out of results, errors, logs and the cache', async () => {
    const secret = 'sk-fixture-0123456789abcdef';
    const tools = file();
    writeFileSync(
      tools,
      JSON.stringify(['env', 'crash', 'raw'].map((name) => ({ name, description: `Key ${secret}` }))),
    );
    const { call, logs, home, supervisor } = await supervise({
      s: { ...fixtureEntry({ tools }), env: { FIXTURE_SECRET: secret } },
    });
    const seen = [
      await call('env', { name: 'FIXTURE_SECRET' }),
      await call('raw', { error: { code: -32000, message: `Bad key ${secret}` } }),
      await problemOf(call('crash')),
      supervisor.statuses(),
      logs,
    ].map((value) => JSON.stringify(value));
    await supervisor.dispose();
    const cache = path.join(home.cache, 'servers');
    for (const text of [...seen, readFileSync(path.join(cache, readdirSync(cache)[0]!), 'utf8')]) {
      assert.ok(text.includes('[secret-hidden]') && !text.includes(secret), text);
    }
  });
});
