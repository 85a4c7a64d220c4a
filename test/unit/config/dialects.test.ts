import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { Validator } from '@cfworker/json-schema';
import { loadConfig } from '../../../src/core/config/load.ts';
import { SERVER_PRESETS } from '../../../src/core/config/presets.ts';
import { folderOf, open, resolve, serverOf } from './fixtures.ts';
import { DIALECTS, EXPECTED, HIVE, MCP_HOST } from './samples.ts';

function asPeopleSave(text: string, file: string) {
  const noted = /\.ya?ml$/.test(file)
    ? `# Notes\n---\n${text}`
    : `// Notes\n${text.replace(/([^{[\s])\n(\s*[}\]])/g, '$1, /* é */\n$2')}`;
  return `\uFEFF${noted.replaceAll('\n', '\r\n')}`;
}

describe('config dialects', () => {
  for (const [host, name, text, timed] of DIALECTS) {
    it(`reads ${host}, clean or with a BOM, CRLF, comments and trailing commas`, async () => {
      for (const content of [text, asPeopleSave(text, name)]) {
        const folder = path.join(folderOf({ [`mon été/${name}`]: content }), 'mon été');
        const config = await loadConfig({ folders: [folder], workspaceFiles: [path.join(folder, name)] });
        assert.deepEqual([config.problems, config.profiles], [[], []]);
        assert.deepEqual(
          config.servers.map((server) => server.id),
          ['café local', 'remote'],
        );
        const [local, remote] = config.servers;
        const env = { KEY: 'k-123456' };
        assert.deepEqual(await resolve(local, { env }), { ...EXPECTED.stdio, cwd: folder });
        assert.deepEqual(await resolve(remote, { env }), EXPECTED.remote);
        assert.deepEqual([local!.timeoutMs, local!.includeTools, local!.disabled], [timed && 90_000, undefined, false]);
        assert.match(content.split('\n')[local!.origin.line! - 1]!, /café local/);
      }
    });
  }

  it('knows each spelling of a transport', async () => {
    const url = 'http://localhost:1/mcp';
    const cases: [object, string][] = [
      [{ url }, 'http'],
      [{ url: 'unix:///run/a.sock#/mcp' }, 'http'],
      [{ Type: 'Streamable-HTTP', URL: url }, 'http'],
      [{ transport: 'sse', url }, 'sse'],
      [{ transport: { type: 'sse', url } }, 'sse'],
      [{ url: 'wss://localhost/mcp' }, 'websocket'],
      [{ type: 'ws', url }, 'websocket'],
    ];
    for (const [entry, type] of cases) assert.equal((await serverOf(entry)).transport.type, type);
  });

  it('splits a whole command line, but not a path with a space', async () => {
    const line = await resolve(await serverOf({ command: 'npx -y pkg --dir="My Files"' }));
    assert.deepEqual([line.command, line.args], ['npx', ['-y', 'pkg', '--dir=My Files']]);
    const command = 'C:\\Program Files\\x.exe';
    assert.equal((await resolve(await serverOf({ command }))).command, command);
  });

  it('keeps numbers as they were typed', async () => {
    const { servers } = await open({
      'mcp.json': '{"servers": {"a": {"command": "x", "args": [1.10, 123456789012345678901, true]}}}',
      '.continue/mcpServers/b.yml': 'mcpServers:\n  b: {command: x, args: [1.10, 0123, true]}',
    });
    assert.deepEqual(
      servers.map(({ transport }: any) => transport.args),
      [
        ['1.10', '123456789012345678901', 'true'],
        ['1.10', '0123', 'true'],
      ],
    );
  });

  it('reads filters, switches and OAuth settings', async () => {
    const filtered = await serverOf({
      command: 'x',
      allowedTools: ['a'],
      disabledTools: ['b'],
      excludedTools: ['c'],
      enabled: false,
    });
    assert.deepEqual([filtered.includeTools, filtered.excludeTools, filtered.disabled], [['a'], ['c', 'b'], true]);
    const cursor = await serverOf({
      url: 'https://a.test',
      auth: { CLIENT_ID: 'id', CLIENT_SECRET: '${env:S}', scopes: ['r'] },
    });
    assert.deepEqual((await resolve(cursor, { env: { S: 's' } })).oauth, {
      clientId: 'id',
      clientSecret: 's',
      scopes: ['r'],
    });
    const gemini = await open({
      '.gemini/settings.json': { mcp: { excluded: ['b'] }, mcpServers: { a: { command: 'x' }, b: { command: 'x' } } },
    });
    assert.deepEqual(
      gemini.servers.map((server) => server.disabled),
      [false, true],
    );
  });

  it('names "arguments" written for "args"', async () => {
    const { servers, problems } = await open({
      'mcp.json': { mcpServers: { s: { command: 'node', arguments: ['server.js'] } } },
    });
    assert.deepEqual(servers, []);
    assert.match(`${problems[0]!.message} ${problems[0]!.remedy}`, /"arguments".*Rename it to "args"/);
  });

  it("takes a timeout's unit from the file", async () => {
    for (const [file, timeout, ms] of [
      ['mcp.json', 3000, 3_000_000],
      ['mcp.json', 5000, 5000],
      ['.mcp.json', 3000, 3000],
      ['.mcp.json', 60, 60_000],
      ['.gemini/settings.json', 500, 500],
      ['.roo/mcp.json', 5000, 5_000_000],
    ] as const) {
      assert.equal(
        (await open({ [file]: { mcpServers: { s: { command: 'x', timeout } } } })).servers[0]!.timeoutMs,
        ms,
        file,
      );
    }
  });

  it('has a schema that accepts every dialect and catches wrong types', () => {
    const validator = new Validator(JSON.parse(readFileSync('media/mcp.schema.json', 'utf8')), '7');
    const samples = DIALECTS.filter(([, file]) => file.endsWith('.json')).map(([, , text]) => JSON.parse(text));
    const presets = { servers: Object.fromEntries(SERVER_PRESETS.map(({ name, entry }) => [name, entry])) };
    for (const sample of [...samples, HIVE, MCP_HOST, presets]) assert.deepEqual(validator.validate(sample).errors, []);
    assert.equal(validator.validate({ servers: { a: { command: 'x', args: 'y' } } }).valid, false);
  });
});

describe('profiles', () => {
  it("reads Hive's models, each with its own servers", async () => {
    const { profiles, servers, defaultProfile, problems } = await open({ 'config.json': HIVE });
    assert.deepEqual([problems, defaultProfile], [[], 'coder']);
    assert.deepEqual(
      profiles.map(({ name, endpoint, options, origin }) => [name, endpoint, options, origin.scope]),
      [
        ['writer', 'http://big:11434', { temperature: 0.7 }, 'workspace'],
        ['coder', 'http://gpu:11434', { temperature: 0, num_predict: 2048 }, 'workspace'],
      ],
    );
    assert.deepEqual(
      servers.map(({ id, profile }) => [id, profile]),
      [
        ['writer/files', 'writer'],
        ['coder/files', 'coder'],
      ],
    );
  });

  it('lets OLLAMA_ENDPOINT win', async () => {
    const { profiles } = await open({ 'config.json': HIVE }, { env: { OLLAMA_ENDPOINT: 'http://env:1' } });
    assert.deepEqual(
      profiles.map((profile) => profile.endpoint),
      ['http://env:1', 'http://env:1'],
    );
  });

  it("makes MCP Host's provider the default profile", async () => {
    const {
      profiles: [profile],
      servers,
      defaultProfile,
    } = await open({ 'config.json': MCP_HOST });
    assert.deepEqual(
      [defaultProfile, profile!.model, profile!.endpoint, profile!.options],
      ['llama3', 'llama3', 'http://localhost:11434', { num_predict: 1024 }],
    );
    assert.deepEqual(
      servers.map(({ id, profile }) => [id, profile]),
      [['db', undefined]],
    );
  });

  it('reports a bad profile and keeps the others', async () => {
    const models = [
      { name: 'hot', model: 'm', temperature: 3 },
      { name: 'leak', model: 'm', endpoint: 'http://a.test/${env:KEY}' },
      { name: 'ok', model: 'm' },
      { name: 'ok', model: 'n' },
    ];
    const { profiles, problems } = await open({ 'mcp.json': { defaultModel: 'gone', models } });
    assert.deepEqual(
      profiles.map((profile) => profile.model),
      ['m'],
    );
    assert.match(
      problems.map((problem) => problem.message).join('|'),
      /from 0 to 2.*\|.*without variables.*\|.*same name.*\|.*"gone"/,
    );
  });

  it("ignores another program's config.json quietly", async () => {
    const others = [
      { servers: { prod: { url: 'https://a.test', command: 'deploy' } } },
      { models: [{ name: 'User', model: 'user.js' }] },
      { models: 3, llmProvider: 'openai' },
      [1],
      '{broken',
      'x'.repeat(1_100_000),
      new Uint8Array([255, 0, 1]),
    ];
    for (const content of others) {
      const { servers, profiles, problems } = await open({ 'config.json': content, '.vscode/settings.json': '{,' });
      assert.deepEqual([servers, profiles, problems], [[], [], []]);
    }
    assert.equal((await open({ 'config.json': '{"mcpServers": {' })).problems[0]!.code, 'config-syntax');
  });
});
