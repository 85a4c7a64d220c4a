// The limits of docs/security.md, through the built program, with a capped heap and mocha's time limit.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { chmodSync, truncateSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import path from 'node:path';
import { constants, deflateRawSync, gzipSync } from 'node:zlib';
import { scratch } from '../../support/scratch.ts';
import { fixtureEntry } from '../../support/servers/fixture.ts';
import { pdfOf, pdfOfStreams } from '../../unit/workspace/support.ts';
import { call, cleanUp, later, servers, setUp, skip } from '../terminal/pannier.ts';

const MB = 2 ** 20;
const NODE_OPTIONS = '--max-old-space-size=256';

type Files = Record<string, string | Buffer>;
type Call = [name: string, args: object];

const many = <T>(count: number, make: (index: number) => T) => Array.from({ length: count }, (_, index) => make(index));
const entries = (count: number) => Object.fromEntries(many(count, (index) => [`s${index}`, { command: 'node' }]));
const nested = (levels: number) => '{"a":'.repeat(levels) + '1' + '}'.repeat(levels);

async function capped(files: Files, script: Parameters<typeof setUp>[1] = []) {
  const pannier = await setUp(files as Record<string, string>, script);
  Object.assign(pannier.env, { NODE_OPTIONS });
  return pannier;
}

/** Has the model make each call in a step of its own, and gives their results. The turn must still end in an answer. */
async function resultsOf({ ollama, run }: Awaited<ReturnType<typeof setUp>>, calls: Call[], ...flags: string[]) {
  ollama.script.push(...calls.map(([name, args]) => call(name, args)), 'Done.');
  const { stdout, stderr, code } = await run('-p', 'Use the tools', '--json', '--yes', '--trust', ...flags);
  assert.equal(code, 0, stderr.slice(0, 2000));
  const events = stdout.split('\n').flatMap((line) => (line ? [JSON.parse(line)] : []));
  return events.filter(({ type }) => type === 'call-ended').map(({ output }) => output.text as string);
}

async function listed(files: Files, command = 'servers') {
  const { stdout, stderr, code } = await (await capped(files)).run(command, '--trust');
  assert.ok(code === 0 || code === 1, stderr.slice(0, 2000));
  return stdout + stderr;
}

function assertEach(texts: string[], patterns: RegExp[]) {
  assert.equal(texts.length, patterns.length);
  patterns.forEach((pattern, index) => assert.match(texts[index]!, pattern));
}

/** A page of a few megabytes that unpacks to 3 GB of spaces. */
function swellingPdf() {
  const block = deflateRawSync(Buffer.alloc(MB, ' '), { finishFlush: constants.Z_FULL_FLUSH });
  const stream = Buffer.concat([Buffer.from([0x78, 0x9c]), ...many(3000, () => block), deflateRawSync('')]);
  return Buffer.from(pdfOfStreams([stream.toString('latin1')], '/Filter/FlateDecode'), 'latin1');
}

describe('the limits', function () {
  this.timeout(120_000);
  after(cleanUp);

  // It takes its whole 20 s, so it waits beside the other tests.
  let stalledSearch: Promise<string[]> | undefined;
  before(async () => {
    if (process.platform === 'win32') return;
    const programs = scratch({ rg: '#!/bin/sh\nexec sleep 100\n' });
    chmodSync(path.join(programs, 'rg'), 0o755);
    const pannier = await capped({ 'a.txt': 'needle' });
    pannier.env.PATH = programs + path.delimiter + pannier.env.PATH;
    stalledSearch = resultsOf(pannier, [['search_files', { query: 'needle' }]]);
    stalledSearch.catch(() => undefined);
  });

  it('refuse each config that is past one, by name, and keep the rest', async () => {
    const aliases = many(30, (index) => `a${index + 1}: &a${index + 1} [*a${index}, *a${index}]`).join('\n');
    const said = await listed({
      '.vscode/mcp.json': ' '.repeat(50 * MB),
      '.mcp.json': nested(100_000),
      '.cursor/mcp.json': servers(entries(20_000)),
      '.continue/mcpServers/aliases.yaml': `a0: &a0 x\n${aliases}`,
      '.continue/mcpServers/large.yaml': '#'.repeat(MB),
      'big.env': 'A=1\n'.repeat(MB),
      'mcp.json': servers({
        long: { command: 'node', args: ['a'.repeat(500_000)] },
        env: { command: 'node', envFile: 'big.env' },
        good: fixtureEntry(),
      }),
    });
    for (const refusal of [
      /\.vscode.mcp\.json: This file is over the limit of 1 MB/,
      /\.mcp\.json: This file is nested more than 64 levels deep/,
      /\.cursor.mcp\.json:1: This file has more than 1000 servers/,
      /aliases\.yaml: .*an alias is unknown, circular or repeated too often/,
      /large\.yaml: This file is over the limit of 0\.05 MB/,
      /big\.env: This file is over the limit of 0\.1 MB/,
      /mcp\.json:1: This entry is over the limit of 32000 characters/,
      /good.*ready/,
    ]) {
      assert.match(said, refusal);
    }
  });

  it('take a config of 1,000 servers and almost 1 MB, as JSON and as YAML', async () => {
    const entry = { command: 'node', disabled: true, args: many(40, (index) => `--a-long-flag-${index}`) };
    const json = servers(Object.fromEntries(many(1000, (index) => [`json${index}`, entry])));
    const yaml = many(1000, (index) => `  yaml${index}: ${JSON.stringify(entry)}`).join('\n');
    const { run } = await capped({ 'mcp.json': json.padEnd(MB), 'own.yaml': `mcpServers:\n${yaml}` });
    const { stdout, stderr } = await run('servers', '--config', 'own.yaml');
    assert.equal(new Set(stdout.match(/\b(json|yaml)\d+/g)).size, 2000, stderr);
  });

  it('refuse a server with too many tools, and leave out a tool that is nested too deeply', async () => {
    const tool = (name: string, schema = '{}') => `{"name":"${name}","inputSchema":${schema}}`;
    const lists = scratch({
      crowd: `[${many(20_000, (index) => tool(`t${index}`))}]`,
      full: `[${many(5000, (index) => tool(`full${index}`))}]`,
      deep: `[${tool('too_deep', nested(2000))},${tool('just_deep', nested(99))}]`,
    });
    const serving = (name: string) => fixtureEntry({ tools: path.join(lists, name) });
    const endless = fixtureEntry({ fault: 'endless' });
    const config = servers({ crowd: serving('crowd'), full: serving('full'), deep: serving('deep'), endless });
    const said = await listed({ 'mcp.json': config }, 'tools');
    assert.match(said, /"crowd" lists 20000 tools, and the limit is 5000/);
    assert.match(said, /"endless" was still listing tools after 500 pages/);
    assert.deepEqual(
      ['full4999', 'just_deep', 'too_deep'].map((name) => said.includes(name)),
      [true, true, false],
    );
  });

  it('refuse a huge reply, cut a long result, and go on with the same server', async () => {
    const pannier = await capped({ 'mcp.json': servers({ s: { ...fixtureEntry(), env: { NODE_OPTIONS: null } } }) });
    const [huge, long, whole] = await resultsOf(pannier, [
      ['big', { bytes: 200e6 }],
      ['big', { bytes: 90e6 }],
      ['big', { bytes: 9.9e6 }],
    ]);
    assert.match(huge!, /"s" sent a reply of over 100 MB\. Ask it for less/);
    assert.match(long!.slice(-100), /\[80000000 more characters were cut off\]$/);
    assert.equal(whole!.length, 9.9e6);
  });

  it('refuse arguments, queries and edits that are past one', async () => {
    const pannier = await capped({ 'mcp.json': servers({ s: fixtureEntry() }), 'a.txt': 'a'.repeat(20 * MB) });
    const calls: Call[] = [
      ['raw', { result: JSON.parse(nested(1000)) }],
      ['search_files', { query: 'word '.repeat(1000) }],
      ['edit_file', { path: 'a.txt', old_text: 'a', new_text: 'b' }],
    ];
    assertEach(await resultsOf(pannier, calls), [/nested/, /query is too long/, /a\.txt is larger than 4 MB/]);
  });

  it('refuse a huge file, and read, search and edit those just under', async () => {
    const pannier = await capped({
      'huge.log': '',
      'lines.log': `${'a\r\n'.repeat(11_000_000)}the end`,
      'near.txt': `${'a\n'.repeat(2_000_000)}needle`,
    });
    truncateSync(path.join(pannier.cwd, 'huge.log'), 500 * MB);
    const calls: Call[] = [
      ['read_file', { path: 'huge.log' }],
      ['read_file', { path: 'lines.log', start_line: 11_000_000 }],
      ['search_files', { query: 'end', path: 'lines.log' }],
      ['search_files', { query: 'needle' }],
      ['edit_file', { path: 'near.txt', old_text: '  needle', new_text: '  thread' }],
    ];
    assertEach(await resultsOf(pannier, calls), [
      /huge\.log is larger than 32 MB/,
      /^a\nthe end\n/,
      /lines\.log:11000001: the end/,
      /near\.txt:2000001: needle/,
      /Changed near\.txt/,
    ]);
  });

  it('refuse a PDF of too many pages or one that swells, and read one of 2,000 pages', async () => {
    const pannier = await capped({
      'long.pdf': pdfOf(...many(5000, String)),
      'full.pdf': pdfOf(...many(2000, String)),
    });
    writeFileSync(path.join(pannier.cwd, 'swelling.pdf'), swellingPdf());
    const calls: Call[] = [
      ['read_file', { path: 'long.pdf' }],
      ['read_file', { path: 'swelling.pdf' }],
      ['search_files', { query: '"Page 2000"', path: 'full.pdf' }],
    ];
    assertEach(await resultsOf(pannier, calls), [
      /long\.pdf has more than 2000 pages/,
      /swelling\.pdf takes more than 30 seconds or 750 MB of memory/,
      /\[Page 2000\]/,
    ]);
  });

  it('refuse a page that swells or has too many elements', async () => {
    const pages: Files = {
      '/swelling': Buffer.concat(Array(2000).fill(gzipSync(Buffer.alloc(MB, 'a')))),
      '/crowded': gzipSync('<br>'.repeat(2_500_000)),
      '/plain': gzipSync('<p>Hello'),
    };
    const headers = { 'content-type': 'text/html', 'content-encoding': 'gzip' };
    const site = createServer(({ url }, response) => response.writeHead(200, headers).end(pages[url!]));
    later(() => site.close().closeAllConnections());
    await once(site.listen(0, '127.0.0.1'), 'listening');
    const origin = `http://127.0.0.1:${(site.address() as any).port}`;
    const calls = Object.keys(pages).map((page): Call => ['fetch_url', { url: origin + page }]);
    assertEach(await resultsOf(await capped({}), calls, '--allow-private-hosts'), [
      /larger than 10 MB/,
      /too complex to read/,
      /^Hello$/,
    ]);
  });

  it('refuse piped input and a message that are too long, before the model is asked', async () => {
    const { pipe, ollama } = await capped({});
    assert.match((await pipe('word '.repeat(10 * MB), '-p', 'Sum up', '--stdin')).stderr, /over 10 MB/);
    assert.match((await pipe('word '.repeat(MB), '-p', '-')).stderr, /window/);
    assert.equal(ollama.requests.length, 0);
  });

  it('end a search after 20 s', async function () {
    if (!stalledSearch) return skip(this, 'the stand-in for ripgrep is a shell script');
    assertEach(await stalledSearch, [/took more than 20 seconds/]);
  });
});
