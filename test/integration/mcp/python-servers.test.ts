import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { allow, calling, choices, closeHosts, constrained, scriptedHost } from '../../support/host.ts';
import { environmentWith, PYTHON, SQLITE_SERVER } from '../../support/python.ts';
import { scratch, until } from '../../support/scratch.ts';
import { cleanUp, supervise } from '../../support/servers/harness.ts';
import { serveHttp } from '../../support/servers/http.ts';

const run = promisify(execFile);
const here = (file: string) => fileURLToPath(new URL(file, import.meta.url));

describe('servers from PyPI', function () {
  this.timeout(60_000);
  let current: string;
  let older: string;

  before(async function () {
    this.timeout(400_000);
    const check = 'import ensurepip, sys; assert sys.version_info >= (3, 10)';
    if (!(await run(PYTHON, ['-c', check]).catch(() => false))) {
      console.warn('\nSKIPPED: the servers from PyPI need Python 3.10 or newer, with venv.');
      this.skip();
    }
    [current, older] = await Promise.all([
      environmentWith('mcp-server-fetch==2026.10.24', 'fastmcp==4.2.12', 'mcp==2.4.1'),
      environmentWith(...SQLITE_SERVER),
    ]);
  });
  afterEach(cleanUp);
  afterEach(closeHosts);

  it('mcp-server-fetch reads a local page', async () => {
    const { url } = await serveHttp((_request, response) =>
      response.setHeader('content-type', 'text/plain').end('Oats are cheap.'),
    );
    const { call } = await supervise({
      s: {
        command: path.join(current, 'mcp-server-fetch'),
        args: ['--allow-private-ips'],
        env: { no_proxy: '127.0.0.1' },
      },
    });
    assert.match((await call('fetch', { url: `${url}/page` })).text, /Oats are cheap\./);
  });

  it('mcp-server-sqlite writes and queries', async () => {
    const { call } = await supervise({
      s: { command: path.join(older, 'mcp-server-sqlite'), args: ['--db-path', 'data.db'] },
    });
    await call('create_table', { query: 'CREATE TABLE prices (pence INTEGER)' });
    await call('write_query', { query: 'INSERT INTO prices VALUES (30), (10)' });
    assert.equal(
      (await call('read_query', { query: 'SELECT SUM(pence) AS total FROM prices' })).text,
      "[{'total': 40}]",
    );
  });

  it('a FastMCP server gives tools, progress, a form, prompts and templates', async () => {
    const entry = { command: path.join(current, 'python'), args: [here('../../support/servers/fastmcp_server.py')] };
    const elicit = async () => ({ action: 'accept' as const, content: { value: 'Ada' } });
    const { call, supervisor, status } = await supervise({ s: entry }, { prompts: { elicit } });
    await supervisor.startAll();
    const progress: string[] = [];
    assert.deepEqual([await call('add', { a: 30, b: 10 }, { progress }), progress], [{ text: '40' }, ['Adding · 50%']]);
    assert.equal((await call('greet')).text, 'Hello, Ada.');
    assert.deepEqual(await supervisor.getPrompt('s', 'explain', { topic: 'oats' }), { text: 'Explain oats.' });
    assert.equal((await until(() => status().resources[0])).uri, 'sums://double/{number}');
    assert.equal((await supervisor.readResource('s', 'sums://double/4'))[0]!.text, '8');
  });

  it('mcp-server-sqlite leads a small model from a wrong column to the layout, to the query, and to the spelling that the user typed', async () => {
    const sqlite = { command: path.join(older, 'mcp-server-sqlite'), args: ['--db-path', path.join(scratch(), 'db')] };
    const select = (column: string, value: string) => `SELECT price FROM products WHERE ${column} = '${value}'`;
    const { ask, ollama } = await scriptedHost(
      [
        calling('create_table', { query: "CREATE TABLE products AS SELECT 'toaster' AS name, 57 AS price" }),
        'Done.',
        ...[calling('read_query', { query: select('title', 'Toaster') }), 'There is none.'],
        ...[constrained('describe_table', { table_name: 'products' }), 'It has two columns.'],
        ...[constrained('read_query', { query: select('name', 'Toaster') }), 'There is none.'],
        'It costs 57.',
      ],
      { servers: { sqlite } },
    );
    await ask('Create a products table', allow);
    const turn = await ask('What is the price of the toaster in the products table?', allow);
    assert.deepEqual([turn.calls[3].call.arguments.query, turn.answer], [select('name', 'toaster'), 'It costs 57.']);
    assert.match(turn.calls[3].output!.text, /57/);
    assert.deepEqual([choices(ollama.requests[4]), choices(ollama.requests[6])], [['describe_table'], ['read_query']]);
  });
});
