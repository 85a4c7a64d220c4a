import assert from 'node:assert/strict';
import path from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { createMcpHandler } from '@modelcontextprotocol/server';
import { WebSocketServer } from 'ws';
import { scratch, until } from '../../support/scratch.ts';
import { linesOf } from '../../support/servers/fixture.ts';
import { cleanUp, cleanUpLater, problemOf, supervise } from '../../support/servers/harness.ts';
import { replyTo, sendJson, serveHttp, sessionServer } from '../../support/servers/http.ts';
import { modernServer } from '../../support/servers/modern.mjs';

async function connected(entry = {}) {
  const server = sessionServer();
  const { url, close } = await serveHttp(server.handle);
  return { ...server, close, ...(await supervise({ s: { url, ...entry } })) };
}

describe('a remote server', () => {
  afterEach(cleanUp);

  for (const type of ['http', 'streamable-http', 'sse', undefined]) {
    it(`connects with the type ${type}, and ends its session on stopping`, async () => {
      const { call, supervisor, sessions } = await connected({ type });
      assert.deepEqual([(await call('run')).text, sessions.size], ['ran', 1]);
      await supervisor.stop('s');
      assert.equal(sessions.size, 0);
    });
  }

  it('gets a new session when the old one has expired, and each call runs once', async () => {
    const { call, tools, sessions, calls } = await connected();
    await tools();
    sessions.clear();
    const outputs = await Promise.all([1, 2, 3].map((times) => call('run', { times })));
    assert.deepEqual(
      outputs.map(({ text }) => text.length),
      [3, 6, 9],
    );
    assert.deepEqual([calls.length, sessions.size], [3, 1]);
  });

  it('reports a stream that is cut, without running the call again', async () => {
    const { call, calls } = await connected();
    assert.equal((await problemOf(call('run', { cut: true }))).code, 'server-disconnected');
    assert.equal(calls.length, 1);
    assert.equal((await call('run')).text, 'ran');
  });

  it('shows as failed once it has gone away', async () => {
    const { call, tools, close, problem } = await connected();
    await tools();
    close();
    await sleep(50);
    assert.equal((await problemOf(call('run'))).code, 'server-unreachable');
    assert.equal(problem().code, 'server-unreachable');
  });

  it('may send 50 MB as an event, and past the limit fails that call alone', async () => {
    const { call } = await connected();
    assert.match((await call('run', { times: 17e6, stream: true })).text.slice(-50), /41000000 more characters/);
    assert.equal((await problemOf(call('run', { times: 34e6 }))).code, 'reply-too-large');
    assert.equal((await call('run')).text, 'ran');
  }).timeout(60_000);

  it('is reached without the global fetch, which VS Code replaces', async () => {
    const { fetch } = globalThis;
    cleanUpLater(() => (globalThis.fetch = fetch));
    globalThis.fetch = () => assert.fail('The global fetch was used');
    assert.equal((await (await connected()).call('run')).text, 'ran');
  });

  it('gets its headers and the password in its URL', async () => {
    const seen = new Set();
    const { handle } = sessionServer();
    const { url } = await serveHttp((request, response, body) => {
      seen.add(`${request.headers['x-api-key']} ${request.headers.authorization}`);
      handle(request, response, body);
    });
    const { call } = await supervise({ s: { url: url.replace('//', '//me:p%40ss%@'), headers: { 'X-Api-Key': 'k' } } });
    await call('run');
    assert.deepEqual([...seen], [`k Basic ${btoa('me:p@ss%')}`]);
  });

  (process.platform === 'win32' ? it.skip : it)('is reached through a socket file', async () => {
    const socket = path.join(scratch(), 's');
    await serveHttp(sessionServer().handle, socket);
    const { call } = await supervise({ s: { url: `unix://${socket}#/mcp` } });
    assert.equal((await call('run')).text, 'ran');
  });

  it('is reached through the proxy that the environment names', async () => {
    const { handle } = sessionServer();
    const { url, server } = await serveHttp(handle);
    const tunnels = new Set();
    server.on('connect', (request, socket) => {
      tunnels.add(request.url);
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      server.emit('connection', socket);
    });
    const { call } = await supervise({ s: { url: 'http://mcp.invalid/mcp' } }, { env: { HTTP_PROXY: url } });
    assert.deepEqual([(await call('run')).text, [...tunnels]], ['ran', ['mcp.invalid:80']]);
  });

  for (const status of [202, 500]) {
    it(`connects although it answers the probe for a newer revision with HTTP ${status}`, async () => {
      const { handle } = sessionServer();
      const { url } = await serveHttp((request, response, body) =>
        body.includes('server/discover') ? response.writeHead(status).end() : handle(request, response, body),
      );
      assert.equal((await (await supervise({ s: { url } })).call('run')).text, 'ran');
    });
  }

  it('fails with the real cause, and never with its key', async () => {
    const key = 'sk-remote-0123456789abcdef';
    const elsewhere: unknown[] = [];
    const other = await serveHttp((request, response) => (elsewhere.push(request.url), response.end()));
    const { url } = await serveHttp((request, response) => {
      if (request.url === '/page') response.writeHead(200, { 'content-type': 'text/html' }).end('<html>');
      else if (request.url === '/moved') response.writeHead(307, { location: other.url }).end();
      else if (request.url !== '/hangs') sendJson(response, { got: key }, Number(request.url!.slice(1)));
    });
    const gone = await serveHttp(() => {});
    gone.close();
    const cases = {
      [gone.url]: 'server-unreachable',
      [gone.url.replace('http', 'ws')]: 'server-unreachable',
      [url.replace('http', 'https')]: 'server-unreachable',
      [`${url}/401`]: 'server-unauthorized',
      [`${url.replace('http', 'ws')}/401`]: 'server-unauthorized',
      [`${url}/404`]: 'server-http-error',
      [`${url}/503`]: 'server-http-error',
      [`${url}/moved`]: 'server-http-error',
      [`${url}/page`]: 'server-protocol',
      [`${url}/hangs`]: 'server-timeout',
    };
    const entry = (address) => ({ url: address, headers: { Authorization: `Bearer ${key}` }, timeout: 2 });
    const { supervisor, problem, logs } = await supervise(
      Object.fromEntries(Object.keys(cases).map((address, index) => [`s${index}`, entry(address)])),
    );
    await supervisor.startAll();
    assert.deepEqual(
      Object.keys(cases).map((_, index) => problem(`s${index}`).code),
      Object.values(cases),
    );
    assert.ok(!JSON.stringify([supervisor.statuses(), logs]).includes(key));
    assert.deepEqual(elsewhere, []);
  });

  it('works over a WebSocket, with its headers, and comes back after a drop', async () => {
    const { url, server } = await serveHttp(() => {});
    const keys: unknown[] = [];
    const sockets = new WebSocketServer({ server }).on('connection', (socket, request) => {
      keys.push(request.headers['x-key']);
      socket.on('message', (data) => {
        const message = JSON.parse(String(data));
        if (message.params?.arguments?.cut) socket.terminate();
        else if ('id' in message) socket.send(JSON.stringify(replyTo(message), null, 2));
      });
    });
    const { call, status, supervisor } = await supervise({
      s: { url: url.replace('http', 'ws'), headers: { 'x-key': 'k' } },
    });
    assert.equal((await problemOf(call('run', { cut: true }))).code, 'server-disconnected');
    await until(() => status().state.kind === 'ready');
    assert.deepEqual([(await call('run')).text, keys], ['ran', ['k', 'k']]);
    await supervisor.dispose();
    await until(() => sockets.clients.size === 0);
  });
});

describe('a server of revision 2026-07-28 alone', () => {
  afterEach(cleanUp);
  const prompts = { elicit: async () => ({ action: 'accept' as const, content: { name: 'Ada' } }) };

  it('works over stdio, started once', async () => {
    const script = fileURLToPath(new URL('../../support/servers/modern.mjs', import.meta.url));
    const { call, tools, folder, supervisor } = await supervise(
      { s: { command: process.execPath, args: [script, 'stdio'] } },
      { prompts },
    );
    assert.equal((await call('greet')).text, 'Hello, Ada.');
    await call('grow');
    await until(async () => (await tools()).some(({ name }) => name === 'grown'));
    assert.equal(linesOf(path.join(folder, 'pids')).length, 1);
    assert.equal((await supervisor.listTools({ start: false }))[0]!.about, 'Greets people.');
  });

  it('works over HTTP, and is listened to again after its subscription drops', async () => {
    const extraTools: string[] = [];
    const handler = createMcpHandler(() => modernServer(extraTools), { legacy: 'reject' });
    const { url, server } = await serveHttp(async ({ method, headers }, response, body) => {
      const answer = await handler.fetch(
        new Request(url, { method, headers: headers as any, body: body || undefined }),
      );
      response.writeHead(answer.status, Object.fromEntries(answer.headers));
      await pipeline(Readable.from(answer.body ?? []), response).catch(() => {});
    });
    const { call, tools } = await supervise({ s: { url } }, { prompts });
    const offers = (name: string) => until(async () => (await tools()).some((tool) => tool.name === name));
    assert.equal((await call('greet')).text, 'Hello, Ada.');
    server.closeAllConnections();
    extraTools.push('missed');
    await offers('missed');
    await sleep(50);
    extraTools.push('announced');
    handler.notify.toolsChanged();
    await offers('announced');
  });
});
