import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import path from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { CLI, cleanUp, later, SAMPLE, setUp, skip, watch } from './pannier.ts';

const SUMMARY = { summary: 'One. Two. Three.', keyPoints: ['A point'] };
const summarise = () => JSON.stringify(SUMMARY);

async function startPage() {
  const page = { url: '', visits: 0 };
  const server = createServer((_request, response) => {
    page.visits++;
    response.setHeader('content-type', 'text/html').end('<title>Bees</title><p>Bees dance to give directions.</p>');
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  later(() => server.close());
  return Object.assign(page, { url: `http://127.0.0.1:${(server.address() as any).port}/` });
}

describe('pannier for bots', () => {
  afterEach(cleanUp);

  it('fetches a private address only with the flag, and gives the summary as data', async () => {
    const page = await startPage();
    const { run, sent } = await setUp({}, summarise);
    const refused = await run('--yes', '-p', `/fetch ${page.url}`);
    assert.deepEqual([refused.code, page.visits], [1, 0]);
    assert.match(refused.stderr, /--allow-private-hosts/);
    const flags = ['--json', '--allow-private-hosts', '--unattended', '--allow', 'fetch_url'];
    const { stdout } = await run(...flags, '-p', `/fetch ${page.url}`);
    assert.deepEqual(JSON.parse(stdout.trimEnd().split('\n').at(-1)!).data, SUMMARY);
    assert.match(sent(), /Bees dance/);
  });

  it('keeps to --root, also beside a folder whose name starts the same', async () => {
    const { run, ollama } = await setUp({ 'docs/a.txt': 'Inside.', 'docs-private/b.txt': 'Outside.' }, summarise);
    assert.equal((await run('--root', 'docs', '-p', '/readfile ../docs-private/b.txt')).code, 1);
    assert.equal(ollama.requests.length, 0);
    assert.match((await run('--root', 'docs', '-p', '/readfile a.txt')).stdout, /^One\. Two\. Three\.\n[^]*A point/);
  });

  it('has a sample server whose six tools work', async () => {
    const client = new Client({ name: 'test', version: '1' });
    await client.connect(new StdioClientTransport(SAMPLE));
    later(() => client.close());
    for (const [name, args, expected] of [
      ['add_numbers', { a: 30, b: 10 }, /^40$/],
      ['multiply_numbers', { a: 6, b: 5 }, /^30$/],
      ['summarize_text', { text: 'One. Two! Three?' }, /^One\. Two!$/],
      ['count_words', { text: "It's a well - known fact" }, /^5$/],
      ['get_current_time', { timezone: 'UTC' }, /\d{4}.*\d\d:\d\d:\d\d UTC$/],
      ['reverse_text', { text: 'a👍🏽b' }, /^b👍🏽a$/],
    ] as const) {
      assert.match(((await client.callTool({ name, arguments: args })) as any).content[0].text, expected);
    }
  });

  it("runs the OpenClaw skill's command, with the message as data", async function () {
    if (process.platform === 'win32') skip(this, "the skill's command needs a POSIX shell");
    const name = 'it\'s $(touch ran) "odd".txt';
    const { cwd, env, has, sent, ollama } = await setUp(
      { [`files/${name}`]: 'Odd content.', 'files/.env': 'KEY=hunter22' },
      summarise,
    );
    cpSync('examples/openclaw/pannier', cwd, { recursive: true });
    writeFileSync(path.join(cwd, 'pannier'), `#!/bin/sh\nexec "${process.execPath}" "${CLI}" "$@"`, { mode: 0o755 });
    const command = /```sh\n(.*)/.exec(readFileSync(path.join(cwd, 'SKILL.md'), 'utf8'))![1]!.replace('{baseDir}', cwd);
    const request = (line: string) => {
      writeFileSync(path.join(cwd, 'request-NNNNNN.txt'), `${line}\n`);
      return watch(spawn(command, { shell: true, env: { ...env, PATH: `${cwd}:${env.PATH}` } })).ended;
    };
    assert.match((await request(`/readfile ${name}`)).stdout, /^One\. Two\. Three\./);
    assert.match(sent(), /Odd content/);
    assert.ok(!has('ran'));
    assert.equal((await request('/readfile .env')).code, 1);
    assert.equal(ollama.requests.length, 1);
  });
});
