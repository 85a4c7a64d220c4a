import assert from 'node:assert/strict';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { MESSAGE_BYTES, RESULT_CHARS } from '../../../src/core/mcp/limits.ts';
import { scratch, until } from '../../support/scratch.ts';
import { fixtureEntry, isAlive, linesOf } from '../../support/servers/fixture.ts';
import { cleanUp, problemOf, supervise } from '../../support/servers/harness.ts';

const serving = (tools: unknown) =>
  fixtureEntry({ tools: path.join(scratch({ tools: JSON.stringify(tools) }), 'tools') });

describe('a server that misbehaves', () => {
  afterEach(cleanUp);

  it('is restarted after a crash, and the call is reported, not run again', async () => {
    const { call, status, folder, logs } = await supervise({ s: fixtureEntry({ counter: 'calls' }) });
    const [crash, bystander] = await Promise.all([
      problemOf(call('slow')),
      sleep(100).then(() => problemOf(call('crash'))),
    ]);
    assert.deepEqual(
      [crash.code, crash.detail, bystander.code],
      ['server-crashed', 'fatal: crashed on purpose', 'server-crashed'],
    );
    await until(() => status().state.kind === 'ready');
    assert.deepEqual(linesOf(path.join(folder, 'calls')), ['crash']);
    await problemOf(call('crash'));
    assert.deepEqual(
      logs.filter((line) => /Restarting/.test(line)),
      ['s: Restarting in 0.5 s.', 's: Restarting in 1 s.'],
    );
  });

  it('stays stopped when the user stops it during the back-off', async () => {
    const { call, supervisor, status } = await supervise({ s: fixtureEntry() });
    await problemOf(call('crash'));
    await supervisor.stop('s');
    await sleep(600);
    assert.equal(status().state.kind, 'stopped');
  });

  it('is not tried again by each chat once it has failed to start', async () => {
    const { tools, folder } = await supervise({ s: fixtureEntry({ fault: 'exit', pids: 'pids' }) });
    assert.deepEqual([await tools(), await tools()], [[], []]);
    assert.equal(linesOf(path.join(folder, 'pids')).length, 1);
  });

  it('is ended when it never answers', async () => {
    const { supervisor, problem, folder } = await supervise({
      s: { ...fixtureEntry({ fault: 'silent', pids: 'pids' }), timeout: 1 },
    });
    await supervisor.startAll();
    assert.equal(problem().message, 'The server "s" did not answer within 1 seconds.');
    await until(() => linesOf(path.join(folder, 'pids')).map(isAlive).join() === 'false');
  });

  it('has its reason shown when it refuses the handshake, and leaves no timer to keep the host alive', async () => {
    const timers = () => process.getActiveResourcesInfo().filter((kind) => kind === 'Timeout').length;
    const { supervisor, problem } = await supervise({
      stays: fixtureEntry({ fault: 'refuse' }),
      exits: fixtureEntry({ fault: 'refuse,strict' }),
    });
    const before = timers();
    await supervisor.startAll();
    for (const id of ['stays', 'exits']) assert.match(problem(id).detail!, /No licence/);
    await supervisor.dispose();
    await until(() => timers() <= before, 3000);
  });

  it('lets Stop end the wait for it', async () => {
    const { supervisor } = await supervise({ s: fixtureEntry({ fault: 'silent' }) });
    await assert.rejects(supervisor.listTools({ start: true, signal: AbortSignal.timeout(100) }), {
      name: 'TimeoutError',
    });
  });

  it('has as long as it reports progress, and no longer', async () => {
    const { call } = await supervise({ s: { ...fixtureEntry(), timeout: 2 } });
    const progress: string[] = [];
    const [reporting, quiet] = await Promise.all([
      call('slow', { ms: 2500, progressEvery: 250 }, { progress }),
      problemOf(call('slow')),
    ]);
    assert.deepEqual([reporting.text, progress[0], quiet.code], ['Waited 2500 ms.', '10%', 'server-timeout']);
  });

  it('is told when a call is stopped, and goes on working', async () => {
    const { call, logs } = await supervise({ s: fixtureEntry() });
    const stop = new AbortController();
    const progress: string[] = [];
    const calling = call('slow', { progressEvery: 20 }, { signal: stop.signal, progress });
    await until(() => progress.length);
    stop.abort();
    await assert.rejects(calling, { name: 'AbortError' });
    await until(() => logs.some((line) => /cancelled \d/.test(line)));
    assert.equal((await call('echo', { text: 'next' })).text, 'next');
    await sleep(100);
    assert.deepEqual(
      logs.filter((line) => /progress/.test(line)),
      [],
    );
  });

  for (const fault of ['twice', 'noise', 'flood', 'slow-resources']) {
    it(`gives right results despite the fault "${fault}"`, async () => {
      const { call, logs } = await supervise({ s: fixtureEntry({ fault }) });
      for (const text of ['one', 'two']) assert.deepEqual(await call('echo', { text }), { text });
      assert.ok(logs.length < 2000);
      if (fault === 'noise') assert.ok(logs.includes('s: working...') && logs.includes('s: a banner'));
    });
  }

  for (const revision of ['2024-11-05', '2025-03-26', '2025-06-18', '2025-11-25']) {
    it(`works on revision ${revision}`, async () => {
      const { call, logs } = await supervise({ s: fixtureEntry({ revision }) });
      assert.equal((await call('echo', { text: 'hi' })).text, 'hi');
      assert.ok(logs.includes(`s: Connected, on protocol revision ${revision}.`));
    });
  }

  it('is refused when it pages for ever, or lists too many tools', async () => {
    const { supervisor, problem } = await supervise({
      endless: fixtureEntry({ fault: 'endless' }),
      many: serving(Array.from({ length: 5001 }, (_, index) => ({ name: `t${index}` }))),
    });
    await supervisor.startAll();
    assert.match(problem('endless').message, /still listing tools after 500 pages/);
    assert.match(problem('many').message, /5001 tools, and the limit is 5000/);
  });

  it('loses only the tools that cannot be mended', async () => {
    const deep = JSON.parse(`${'{"properties":{"a":'.repeat(1000)}{}${'}}'.repeat(1000)}`);
    const { tools, call } = await supervise({
      s: serving([
        { name: 'untyped', inputSchema: { properties: { a: true }, required: true }, description: null },
        { name: 'echo', inputSchema: {}, outputSchema: { type: 'object', $ref: '#/nowhere' } },
        { name: 'hinted', annotations: { readOnlyHint: 'true', openWorldHint: false } },
        { name: 'echo', description: 'again' },
        { name: 'deep', inputSchema: deep },
        { name: 'task', execution: { taskSupport: 'required' } },
        { name: 'app', _meta: { ui: { visibility: ['app'] } } },
        { name: 7 },
        'a tool',
      ]),
    });
    assert.deepEqual(
      (await tools()).map(({ name, inputSchema, annotations }) => [name, inputSchema, annotations]),
      [
        ['untyped', { type: 'object', properties: { a: true } }, undefined],
        ['echo', { type: 'object' }, undefined],
        ['hinted', { type: 'object' }, { openWorldHint: false }],
      ],
    );
    assert.equal((await call('echo', { text: 'unstructured' })).text, 'unstructured');
  });

  it('has its odd results and its errors passed on as text', async () => {
    const { call } = await supervise({ s: fixtureEntry() });
    const cases = [
      [
        { result: { content: [{ type: 'video' }, { type: 'text', text: 'ok', annotations: null }] } },
        { text: '[Content of type "video" that cannot be read]\nok' },
      ],
      [{ result: { content: 'plain', isError: null, structuredContent: null } }, { text: 'plain' }],
      [{ result: { structuredContent: [1, 2] } }, { text: '[1,2]' }],
      [{ result: {} }, { text: '' }],
      [{ error: { code: -32602, message: 'No such city' } }, { text: 'No such city', isError: true }],
      [{ error: { code: 5 } }, { text: 'The server gave no reason.', isError: true }],
    ];
    for (const [args, output] of cases) assert.deepEqual(await call('raw', args), output);
  });

  it('may send 50 MB, and past the limit fails that call alone', async () => {
    const { call } = await supervise({ s: fixtureEntry() });
    const { text } = await call('big', { bytes: 50e6 });
    assert.equal(text.slice(RESULT_CHARS), '\n[40000000 more characters were cut off]');
    assert.equal((await problemOf(call('big', { bytes: MESSAGE_BYTES }))).code, 'reply-too-large');
    assert.equal((await call('echo', { text: 'still here' })).text, 'still here');
  }).timeout(60_000);
});
