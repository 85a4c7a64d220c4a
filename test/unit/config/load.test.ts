import assert from 'node:assert/strict';
import { rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { describeServer, trustRequests } from '../../../src/core/config/describe.ts';
import { loadConfig } from '../../../src/core/config/load.ts';
import { folderOf, open } from './fixtures.ts';
import { HIVE } from './samples.ts';

const having = (command: string, ...names: string[]) => ({
  servers: Object.fromEntries(names.map((name) => [name, { command }])),
});
const commands = ({ servers }: any) =>
  Object.fromEntries(servers.map((server: any) => [server.id, server.transport.command]));

describe('config precedence', () => {
  it('goes from a named file, through the workspace, to the user', async () => {
    const own = folderOf({ 'named.json': having('named', 'a'), 'user.json': having('user', 'a', 'b', 'c', 'd', 'e') });
    const config = await open(
      {
        '.vscode/mcp.json': having('vscode', 'a', 'b'),
        '.mcp.json': having('dot', 'b', 'c'),
        'mcp.json': having('plain', 'c', 'd'),
      },
      {
        explicitFiles: [path.join(own, 'named.json')],
        userFiles: [path.join(own, 'user.json'), path.join(own, 'absent.json')],
      },
    );
    assert.deepEqual(commands(config), { a: 'named', b: 'vscode', c: 'dot', d: 'plain', e: 'user' });
    assert.deepEqual(
      config.servers.map(({ origin }) => origin.scope),
      ['user', 'workspace', 'workspace', 'workspace', 'user'],
    );
    assert.deepEqual(config.problems, []);
    assert.ok(config.files.includes(path.join(config.folder, '.cursor', 'mcp.json')));
  });

  it("keeps each folder's servers, even when the folders share a name too", async () => {
    const root = folderOf({
      'x/app/mcp.json': having('1', 's'),
      'y/app/mcp.json': having('2', 's'),
      'web/mcp.json': having('3', 's', 't'),
    });
    const folders = ['x/app', 'y/app', 'web'].map((name) => path.join(root, name));
    const config = await loadConfig({ folders });
    assert.deepEqual(commands(config), { 'app/s': '1', 'app/s-2': '2', 'web/s': '3', t: '3' });
    assert.deepEqual(
      config.servers.slice(0, 3).map(({ origin }) => origin.folder),
      folders,
    );
  });

  it('reads a file that is both named and found once, as trusted', async () => {
    const folder = folderOf({ 'mcp.json': having('x', 's') });
    const { servers } = await loadConfig({ folders: [folder], explicitFiles: [path.join(folder, 'mcp.json')] });
    assert.deepEqual(
      servers.map(({ origin }) => origin.scope),
      ['user'],
    );
    assert.deepEqual((await loadConfig({ folders: [folder], searchFolders: false })).servers, []);
  });

  it("does not give a workspace profile's servers to the user's profile of that name", async () => {
    const named = path.join(folderOf({ 'a.json': { models: [{ name: 'coder', model: 'mine' }] } }), 'a.json');
    const { servers, profiles } = await open({ 'config.json': HIVE }, { explicitFiles: [named] });
    assert.deepEqual([profiles[0]!.model, servers.map((server) => server.profile)], ['mine', ['writer']]);
  });
});

describe('broken config', () => {
  const entry = (text: string) => `{"servers": {\n"ok": {"command": "x"},\n"bad":\n${text}\n}}`;
  const cases: [string, string | Uint8Array, number | undefined, RegExp][] = [
    ['a missing comma', '{\r\n"servers": {}\r\n"inputs": []}', 3, /comma is missing/],
    ['an early end', '{\n"servers": {\n\n', 2, /} is missing/],
    ['curly quotes', '{\n“servers”: {}}', 2, /straight double quotes/],
    ['single backslashes', entry('{"command": "C:\\Users\\me"}'), 4, /write \\\\ or \//],
    ['backslashes that happen to parse', entry('{"command": "C:\\tools\\node"}'), 4, /write \\\\ or \//],
    ['a name used twice', '{"servers": {"a": {},\n"a": {}}}', 2, /"a" is written twice/],
    ['a pasted code fence', '```json\n{}\n```', 1, /code fence/],
    ['UTF-16 without a BOM', Buffer.from('{}', 'utf16le'), undefined, /UTF-8/],
    ['UTF-16', Buffer.from('\uFEFF{}', 'utf16le'), undefined, /UTF-8/],
    ['a misspelt key', '{\n"mcpServer": {"a": {"command": "x"}}}', 2, /no "servers" or "mcpServers"/],
    ['a list', '[1]', 1, /must be an object/],
    ['no command', entry('{}'), 3, /no "command" or "url"/],
    ['args as text', entry('{"command": "x", "args": "hunter22"}'), 4, /"args" must be a list/],
    ['an unknown transport', entry('{"type": "grpc"}'), 4, /"grpc" is not a transport/],
    ['a URL without a scheme', entry('{"url": "a.test/?key=hunter22"}'), 4, /starts with http/],
    ["mcphost's own servers", entry('{"type": "builtin", "name": "fs"}'), 4, /own tools/],
    ['a header command', entry('{"url": "http://a.test", "headersHelper": "x"}'), 4, /does not run/],
    [
      'server-fetch',
      entry('{"command": "npx", "args": [\n"@modelcontextprotocol/server-fetch"]}'),
      5,
      /does not exist.*uvx.*mcp-server-fetch/,
    ],
    [
      'server-sqlite',
      entry('{"command": "npx @modelcontextprotocol/server-sqlite@latest"}'),
      4,
      /does not exist.*mcp-server-sqlite/,
    ],
    ['a huge file', ' '.repeat(1_100_000), undefined, /limit of 1 MB/],
    ['a huge entry', entry(`{"command": "${'x'.repeat(33_000)}"}`), 3, /limit of 32000/],
    ['deep nesting', '['.repeat(100_000), undefined, /64 levels/],
    [
      'too many servers',
      JSON.stringify(having('x', ...Array.from({ length: 1001 }, (_, n) => `s${n}`))),
      1,
      /more than 1000/,
    ],
  ];
  for (const [name, text, line, pattern] of cases) {
    it(`names the file, line and remedy for ${name}`, async () => {
      const { folder, problems, servers } = await open({ 'mcp.json': text, '.mcp.json': having('x', 'other') });
      assert.deepEqual(
        problems.map((problem) => [problem.file, problem.line]),
        [[path.join(folder, 'mcp.json'), line]],
      );
      assert.match(`${problems[0]!.message} ${problems[0]!.remedy}`, pattern);
      assert.doesNotMatch(JSON.stringify(problems), /hunter22/);
      assert.equal(servers[0]!.id, 'other');
    });
  }

  it('reports YAML at its line without quoting it, and refuses aliases that explode or loop', async () => {
    const levels = Array.from({ length: 12 }, (_, n) => `a${n + 1}: &a${n + 1} [${`*a${n},`.repeat(9)}]`);
    const { problems } = await open({
      '.continue/mcpServers/a.yml': 'mcpServers:\n  a:\n\tcommand: hunter22',
      '.continue/mcpServers/b.yml': ['a0: &a0 [x]', ...levels].join('\n'),
      '.continue/mcpServers/c.yml': 'mcpServers:\n  a: &a {command: x, more: *a}',
      '.continue/mcpServers/d.yml': 'mcpServers:\n  a: {command: x}\n  a: {command: y}',
    });
    assert.deepEqual(
      problems.map(({ code }) => code),
      Array(4).fill('config-syntax'),
    );
    assert.equal(problems[0]!.line, 3);
    assert.doesNotMatch(JSON.stringify(problems), /hunter22/);
  });

  it('refuses what would multiply the work: shared env files, and a folder of files', async () => {
    const servers = Array.from({ length: 60 }, (_, n) => ({ name: `s${n}`, command: 'x', envFile: '.env' }));
    const blocks = Object.fromEntries(Array.from({ length: 105 }, (_, n) => [`.continue/mcpServers/${n}.json`, '{}']));
    const { problems } = await open({ 'mcp.json': { servers }, '.env': `A=${'x'.repeat(90_000)}`, ...blocks });
    assert.deepEqual(
      problems.map(({ code }) => code),
      ['config-too-large', 'config-too-large'],
    );
  });

  it('reports a named file that is missing, and nothing for an empty one', async () => {
    const { problems } = await open(
      { 'mcp.json': '// later\n' },
      { explicitFiles: [path.join(folderOf({}), 'no.json')] },
    );
    assert.deepEqual(
      problems.map(({ code }) => code),
      ['config-not-found'],
    );
  });

  it('keeps servers as they were while their file is half typed', async () => {
    const first = await open({ 'mcp.json': { ...having('x', 'a', 'b'), ...HIVE } });
    const file = path.join(first.folder, 'mcp.json');
    const reload = (text: string, previous: any) => (writeFileSync(file, text), loadConfig(first.sources, previous));
    const broken = await reload('{"servers": {"a', await reload('{"servers": {"', first));
    assert.deepEqual(
      [broken.servers, broken.profiles, broken.defaultProfile],
      [first.servers, first.profiles, 'coder'],
    );
    assert.equal(broken.problems.length, 1);
    const partly = await reload('{"servers": {"a": {"command": ""}, "b": {"command": "y"}}}', broken);
    assert.deepEqual(commands(partly), { a: 'x', b: 'y' });
    rmSync(file);
    assert.deepEqual((await loadConfig(first.sources, partly)).servers, []);
  });

  it('turns any JSON into servers or problems that it has words for', async () => {
    const keys = fc.constantFrom(
      ...'command args env url type headers name model mcps oauth timeout envFile transport tools __proto__ description'.split(
        ' ',
      ),
    );
    const { entry } = fc.letrec((tie) => ({
      entry: fc.dictionary(keys, tie('value'), { maxKeys: 4 }),
      value: fc.oneof(
        { maxDepth: 2 },
        fc.constantFrom('x', 'http://a.test', 'sse', '${input:a}', '', 1, null, true),
        fc.array(tie('value'), { maxLength: 2 }),
        tie('entry'),
      ),
    }));
    const configs = fc.record(
      { servers: fc.dictionary(keys, entry), models: fc.array(entry), inputs: fc.array(entry), llmProvider: entry },
      { requiredKeys: ['servers'] },
    );
    const folder = folderOf({});
    const file = path.join(folder, 'a.json');
    const check = async (value: unknown) => {
      writeFileSync(file, JSON.stringify(value));
      const { problems, servers } = await loadConfig({
        folders: [folder],
        searchFolders: false,
        explicitFiles: [file],
      });
      assert.deepEqual(
        problems.filter(({ code }) => code === 'unexpected'),
        [],
      );
      assert.ok(servers.every(describeServer));
      assert.equal(trustRequests(servers).length, Math.min(servers.length, 1));
    };
    await fc.assert(fc.asyncProperty(configs, check), { seed: 1, numRuns: 100 });
  });
});
