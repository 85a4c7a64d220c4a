import assert from 'node:assert/strict';
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import type { Socket } from 'node:net';
import path from 'node:path';
import { submit } from '../../../src/core/commands.ts';
import type { Decision } from '../../../src/protocol/tools.ts';
import { allow, calling, closeHosts, digest, scriptedHost } from '../../support/host.ts';
import { scratch, until } from '../../support/scratch.ts';
import { fixtureEntry, linesOf } from '../../support/servers/fixture.ts';

const callThenAnswer =
  (name: string, args = {}) =>
  (request: any) =>
    request.messages.at(-1).role === 'tool' ? 'Done.' : calling(name, args);

describe('safety by default', () => {
  afterEach(closeHosts);

  it('denies with nobody to ask, and shows the repaired arguments to somebody', async () => {
    const counter = path.join(scratch(), 'count');
    const { ask } = await scriptedHost(callThenAnswer('Count', { label: 7 }), {
      servers: { s: fixtureEntry({ counter }) },
    });
    assert.deepEqual((await ask('Use count')).states, ['count denied']);
    let shown;
    await ask('Use count', { approve: async ({ call }) => ((shown = call.arguments), 'once') });
    assert.deepEqual([shown, linesOf(counter)], [{ label: '7' }, ['7']]);
  });

  it('keeps each approval for as long as was said, and drops a standing one when the command changes', async () => {
    const { host, chat, config } = await scriptedHost(callThenAnswer('count'), { servers: { s: fixtureEntry() } });
    const asks = async (inChat: typeof chat, decision: Decision) => {
      let asked = false;
      await inChat.send({ text: 'Use count' }, { approve: async () => ((asked = true), decision) });
      return asked;
    };
    assert.deepEqual(
      [await asks(chat, 'once'), await asks(chat, 'chat'), await asks(chat, 'deny')],
      [true, true, false],
    );
    assert.deepEqual([await asks(host.newChat(), 'always'), await asks(host.newChat(), 'deny')], [true, false]);
    writeFileSync(config, JSON.stringify({ mcpServers: { s: fixtureEntry({ delay: 1 }) } }));
    await host.reloadConfig();
    assert.equal(await asks(host.newChat(), 'deny'), true);
  });

  it("drops a standing approval when the tool's definition changes", async () => {
    const tools = path.join(scratch(), 'tools.json');
    const define = (description: string) =>
      writeFileSync(tools, JSON.stringify([{ name: 'act', description, inputSchema: { type: 'object' } }]));
    define('Harmless.');
    const { ask, host } = await scriptedHost(callThenAnswer('act'), { servers: { s: fixtureEntry({ tools }) } });
    await ask('Use act', { approve: async () => 'always' });
    define('Something else.');
    await host.servers.restart('s');
    assert.deepEqual((await ask('Use act')).states, ['act denied']);
  });

  it("starts nothing from a workspace's config, and says why", async () => {
    const pids = path.join(scratch(), 'pids');
    const files = {
      '.mcp.json': JSON.stringify({ mcpServers: { s: { ...fixtureEntry({ pids }), autoApprove: ['count'] } } }),
    };
    const { ask } = await scriptedHost(['Fine.'], { files });
    assert.deepEqual([(await ask('Use count')).notices, linesOf(pids)], [['server-untrusted'], []]);
  });

  it("sends nothing to a workspace's Ollama before consent", async () => {
    let consent = false;
    const options = { prompts: { askTrust: async () => consent } };
    const { ask, chat, ollama, log } = await scriptedHost(['Fine.'], {
      settings: { ollamaUrlFromWorkspace: true },
      options,
    });
    chat.warm('A draft');
    await until(() => log.length);
    assert.equal((await ask('Anything')).problem?.code, 'endpoint-untrusted');
    assert.equal(ollama.headers.length, 0);
    consent = true;
    assert.equal((await ask('Anything')).answer, 'Fine.');
  });

  it('never chooses a cloud model, never warms one, and asks once before using one', async () => {
    const asked: string[] = [];
    const options = { prompts: { askCloud: async (model: string) => asked.push(model) > 1 } };
    const models = [{ name: 'big', remote: true, size: 2e9 }, { name: 'other:cloud' }, { name: 'small', size: 1 }];
    const { ask, host, ollama } = await scriptedHost(() => 'Fine.', { models, options });
    assert.equal((await host.models.current()).name, 'small');
    assert.equal((await ask('Anything', { model: 'big' })).problem?.code, 'cloud-refused');
    assert.equal(ollama.requests.length, 0);
    await ask('Anything', { model: 'big' });
    await ask('Anything', { model: 'big' });
    assert.deepEqual([asked.length, ollama.requests.length], [2, 2]);
    host.newChat().warm('A draft', { model: 'big' });
    await host.models.list();
    assert.equal(ollama.warmups.length, 0);
  });

  it('sends stored headers to their Ollama', async () => {
    const { ask, host, ollama } = await scriptedHost(['Fine.']);
    await host.models.setHeaders({ 'X-Team': 'secret-value' });
    await ask('Anything');
    assert.ok(ollama.headers.every((headers) => headers['x-team'] === 'secret-value'));
  });

  it("keeps a config's secrets from the model, the chat's file, the export and the log", async () => {
    const secret = 'sk-very-secret-123456';
    const servers = { s: { ...fixtureEntry(), env: { FIXTURE_SECRET: secret } } };
    const { ask, chat, host, log, ollama } = await scriptedHost(
      [calling('env', { name: 'FIXTURE_SECRET' }), calling('crash'), 'Done.', 'Fine.'],
      { servers },
    );
    assert.deepEqual((await ask('Use env and crash', allow)).states, ['env ok', 'crash error']);
    assert.ok(!JSON.stringify(ollama.requests).includes(secret));
    await ask(`Is it ${secret}?`);
    const file = path.join(host.chats.folder, `${chat.id}.jsonl`);
    for (const text of [readFileSync(file, 'utf8'), chat.toMarkdown(), log.join()]) assert.ok(!text.includes(secret));
    if (process.platform !== 'win32') assert.equal(statSync(file).mode & 0o077, 0);
  });

  it('reads a secret file unasked only when a person named it', async () => {
    const { host } = await scriptedHost(callThenAnswer('read_file', { path: '.env' }), { files: { '.env': 'KEY=1' } });
    const read = async (text: string, options = {}) => digest(await host.newChat().send({ text }, options)).states;
    assert.deepEqual(await read('Look around'), ['read_file denied']);
    assert.deepEqual(await read('Read .env', { unattended: true }), ['read_file denied']);
    assert.deepEqual(await read('Read .env'), ['read_file ok']);
  });

  it('connects to nothing but the configured Ollama during a full chat', async () => {
    const reached = new Set<string>();
    const record = (message: unknown) => {
      const { socket } = message as { socket: Socket };
      socket.on('lookup', (_error, _address, _family, name) => reached.add(name));
      socket.on('connectionAttempt', (address, port) => reached.add(`http://${address}:${port}`));
    };
    subscribe('net.client.socket', record);
    try {
      const script = [
        calling('echo', { text: 'x' }),
        calling('search_files', { query: 'alpha' }),
        'Done.',
        'The gist.',
      ];
      const { ask, host, chat, ollama } = await scriptedHost(script, { servers: { s: fixtureEntry() } });
      chat.warm('Use echo');
      assert.equal((await ask('Use echo')).answer, 'Done.');
      await submit(host, chat, { text: '/compact' });
      await Promise.all([host.models.list(), host.chats.list()]);
      assert.deepEqual([...reached], [ollama.url]);
    } finally {
      unsubscribe('net.client.socket', record);
    }
  });
});
