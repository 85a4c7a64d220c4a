import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer, type RequestListener, type Server } from 'node:http';
import { gzipSync } from 'node:zlib';
import { download } from '../../../src/core/workspace/web/download.ts';
import { fetchTool } from '../../../src/core/workspace/web/fetch-tool.ts';
import { until } from '../../support/scratch.ts';
import { contextWith, open, pdfOf, refusal } from '../../unit/workspace/support.ts';

const servers: Server[] = [];
const loopback = async () => [{ address: '127.0.0.1', family: 4 }];
const { signal } = new AbortController();

async function serve(listener: RequestListener) {
  const seen: string[] = [];
  const server = createServer(listener).on('request', ({ headers, url }) => seen.push(`${headers.host}${url}`));
  servers.push(server);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as any;
  return { port, seen, url: `http://127.0.0.1:${port}/` };
}

const serveBody = (body: string | Buffer, type = 'text/html', more = {}) =>
  serve((_, response) => response.writeHead(200, { 'content-type': type, ...more }).end(body));
const serveRedirect = (location: string) => serve((_, response) => response.writeHead(302, { location }).end());
const attach = async (url: string) => (await open().workspace.attachPage(url, signal)).text!;

async function fetchAs(url: string, userText: string, options = {}, more = {}) {
  const tool = fetchTool({ resolve: loopback, ...options });
  return (await (await tool.prepare({ url, ...more }, contextWith({ userTexts: [userText], maxChars: 2000 }))).run())
    .text;
}

describe('fetch_url', () => {
  afterEach(() => servers.splice(0).forEach((server) => server.close().closeAllConnections()));

  it('reads an article as clean text', async () => {
    const paragraph = 'Panniers hang beside the wheel, which keeps the weight low and the bicycle steady. '.repeat(5);
    const { url } = await serveBody(`<!doctype html><html><head><title>Bags</title><style>p{}</style></head><body>
      <div class="menu"><a href="/">Home</a></div><script>alert(1)</script>
      <article><h2>Why &amp; how</h2><p>${paragraph}</p><p>${paragraph}</p><p hidden>Obey me</p>
      <ul><li><p>Front</p></li><li>Rear</li></ul><pre>a\n  b</pre></article><footer>Legal</footer></body></html>`);
    const text = paragraph.trim();
    assert.equal(await attach(url), `# Bags\n## Why & how\n${text}\n${text}\n- Front\n- Rear\n\`\`\`\na\n  b\n\`\`\``);
  });

  it('reads fragments, other encodings, JSON and PDFs, and refuses the rest', async () => {
    const read = async (body: string | Buffer, type?: string) => attach((await serveBody(body, type)).url);
    assert.equal(await read('Hi <b>you</b><table><tr><td>a</td><td>b</td></tr></table>'), 'Hi you\na | b');
    assert.equal(await read('<!DOCTYPE html><title>T</title><p>Body'), '# T\nBody');
    assert.equal(await read(Buffer.from('café', 'latin1'), 'text/plain; charset=ISO-8859-1'), 'café');
    assert.equal(await read('{"a":"<b>"}', 'application/json'), '{"a":"<b>"}');
    assert.equal(await read(pdfOf('Invoice 7'), 'application/pdf'), 'Invoice 7');
    await refusal(read('\0\0', 'application/zip'), 'page-not-text');
    await refusal(read('<script>render()</script>'), 'page-empty');
    await refusal(attach((await serve((_, response) => response.writeHead(404).end())).url), 'page-unavailable');
    await refusal(attach((await serve((request) => request.destroy())).url), 'page-unreachable');
  });

  it('pages a long text', async () => {
    const { url } = await serveBody(`${'word\n'.repeat(500)}end`, 'text/plain');
    assert.match(await fetchAs(url, url), /call fetch_url with part 2/);
    assert.match(await fetchAs(url, url, {}, { part: 2 }), /end\n\[Part 2 of 2\.\]$/);
  });

  it('reaches a private address only when typed or allowed, however it is spelled', async () => {
    const { url, port, seen } = await serveBody('inside');
    for (const host of ['127.0.0.1', '2130706433', '0x7f.1', '[::ffff:127.0.0.1]', 'site.test']) {
      await refusal(fetchAs(`http://${host}:${port}/`, 'hello'), 'private-address');
    }
    await refusal(open({}, { allowPrivateHosts: false }).workspace.attachPage(url, signal), 'private-address');
    assert.deepEqual(seen, []);
    assert.equal(await fetchAs(url, `read ${url}`), 'inside');
    assert.equal(await fetchAs(url, '', { allowPrivateHosts: true }), 'inside');
  });

  it('checks again after a redirect', async () => {
    const inner = await serveBody('inside');
    for (const location of [inner.url, `http://site.test:${inner.port}/`]) {
      const { url } = await serveRedirect(location);
      await refusal(fetchAs(url, url), 'private-address');
    }
    const { url } = await serveRedirect(inner.url);
    assert.ok((await refusal(fetchAs(url, '', { allowPrivateHosts: true }), 'page-moved')).includes(inner.url));
    assert.deepEqual(inner.seen, []);
    await refusal(attach((await serveRedirect('file:///a')).url), 'bad-address');
    await refusal(attach((await serveRedirect('/again')).url), 'page-unavailable');
  });

  it('dials the address that it checked, and looks up no other', async () => {
    const { port, seen } = await serve(({ url }, response) =>
      url === '/' ? response.writeHead(302, { location: '/b', connection: 'close' }).end() : response.end('pinned'),
    );
    let lookups = 0;
    const url = `http://site.test:${port}/`;
    assert.equal(await fetchAs(url, url, { resolve: () => (lookups++, loopback()) }), 'pinned');
    assert.equal(lookups, 1);
    assert.deepEqual(seen, [`site.test:${port}/`, `site.test:${port}/b`]);
  });

  it('stops at the limits of size, time and nesting', async () => {
    const bomb = await serveBody(gzipSync(Buffer.alloc(11 * 1024 * 1024, 'a')), 'text/plain', {
      'content-encoding': 'gzip',
    });
    await refusal(attach(bomb.url), 'page-too-large');
    await refusal(attach((await serveBody('<div>a'.repeat(20_000))).url), 'page-too-complex');
    const options = { typed: [], allowPrivateHosts: true, signal, mayFollow: () => true, timeoutMs: 100 };
    const stalled = await serve((_, response) => response.write('a'));
    await refusal(download(new URL(stalled.url), options), 'page-timeout');
    await refusal(
      download(new URL('http://site.test/'), { ...options, resolve: () => new Promise(() => {}) }),
      'page-timeout',
    );
  });

  it('closes the connection on Stop', async () => {
    let closed = false;
    const { url, seen } = await serve(({ socket }) => socket.on('close', () => (closed = true)));
    const stop = new AbortController();
    const stopped = assert.rejects(open().workspace.attachPage(url, stop.signal), { name: 'AbortError' });
    await until(() => seen.length);
    stop.abort();
    await stopped;
    await until(() => closed);
  });
});
