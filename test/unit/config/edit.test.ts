import assert from 'node:assert/strict';
import { readFileSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { addServer, saveProvider } from '../../../src/core/config/edit.ts';
import { loadConfig } from '../../../src/core/config/load.ts';
import { findImportableServers } from '../../../src/core/config/other-hosts.ts';
import { SERVER_PRESETS } from '../../../src/core/config/presets.ts';
import { failsWith, folderOf, resolve, withLinks } from './fixtures.ts';
import { DIALECTS, EXPECTED, MCP_HOST } from './samples.ts';

const fileWith = (content: string | object, name = 'mcp.json') => path.join(folderOf({ [name]: content }), name);
const read = (file: string) => readFileSync(file, 'utf8');
const load = (file: string) => loadConfig({ folders: [], explicitFiles: [file] });

describe('adding a server', () => {
  it('keeps comments, the BOM, line endings and tabs', async () => {
    const lines = [
      '\uFEFF// Mine',
      '{',
      '\t"servers": {',
      '\t\t// About old',
      '\t\t"old": { "command": "x" }, // Keep',
      '\t}',
      '}',
      '',
    ];
    const file = fileWith(lines.join('\r\n'));
    await addServer(file, 'né w', { command: 'y' });
    lines.splice(3, 0, '\t\t"né w": {', '\t\t\t"command": "y"', '\t\t},');
    assert.equal(read(file), lines.join('\r\n'));
  });

  it('adds to every JSON dialect and to files with no servers yet', async () => {
    const starts = [
      '',
      '// Later',
      '{}',
      '{"servers": {}}',
      '{"servers": { // None\n}}',
      '{"servers": null}',
      '{"mcpServers": []}',
    ];
    const files = [
      ...DIALECTS.filter(([, name]) => !/ya?ml$/.test(name)).map(([, name, text]) => fileWith(text, name)),
      ...starts.map((text) => fileWith(text)),
    ];
    await Promise.all(
      files.map(async (file) => {
        const before = (await load(file)).servers.map(({ id }) => id);
        await addServer(file, 'new', { command: 'y' });
        const { servers, problems } = await load(file);
        assert.deepEqual([servers.map(({ id }) => id), problems], [['new', ...before], []], read(file));
      }),
    );
  });

  it('makes a new file in the dialect of its place, where each preset loads', async () => {
    const folder = folderOf({});
    for (const { name, entry } of SERVER_PRESETS)
      await addServer(path.join(folder, '.vscode/mcp.json'), name, entry, [folder]);
    assert.deepEqual(Object.keys(JSON.parse(read(path.join(folder, '.vscode/mcp.json')))), ['servers']);
    const { servers } = await loadConfig({ folders: [folder] });
    assert.deepEqual(servers.map(({ id }) => id).sort(), ['fetch', 'filesystem', 'git', 'memory', 'sqlite']);
  });

  it('leaves the file alone when it is broken or has that name', async () => {
    for (const [text, code] of [
      ['{"servers": {', 'config-syntax'],
      ['{"mcpServers": {"a": {}}}', 'server-exists'],
    ] as const) {
      const file = fileWith(text);
      await assert.rejects(addServer(file, 'a', { command: 'y' }), failsWith(code));
      assert.equal(read(file), text);
    }
  });

  withLinks('does not write out of the workspace through a link', async () => {
    const [folder, outside] = [folderOf({}), folderOf({})];
    symlinkSync(outside, path.join(folder, '.vscode'));
    await assert.rejects(
      addServer(path.join(folder, '.vscode/mcp.json'), 'a', { command: 'y' }, [folder]),
      failsWith('config-outside'),
    );
  });
});

describe('saving the provider', () => {
  it('changes only what is given', async () => {
    const file = fileWith(MCP_HOST, 'config.json');
    await saveProvider(file, { model: 'qwen3' });
    assert.deepEqual(JSON.parse(read(file)), { ...MCP_HOST, llmProvider: { ...MCP_HOST.llmProvider, model: 'qwen3' } });
  });

  it("makes a new file, but does not write in another program's", async () => {
    const file = path.join(folderOf({}), 'config.json');
    await saveProvider(file, { model: 'qwen3', url: 'http://a:1' });
    assert.equal((await load(file)).profiles[0]!.endpoint, 'http://a:1');
    await assert.rejects(saveProvider(fileWith({ port: 80 }, 'config.json'), { model: 'qwen3' }), /another program/);
  });
});

describe('importing servers', () => {
  const sample = (host: string) => DIALECTS.find(([name]) => name === host)![2];

  it("offers other hosts' servers, which mean the same in their new file", async () => {
    const data =
      { win32: 'AppData/Roaming', darwin: 'Library/Application Support' }[process.platform as string] ?? '.config';
    const home = folderOf({
      [`${data}/Claude/claude_desktop_config.json`]: sample('Claude Desktop'),
      '.claude.json': { history: [], projects: { '/work': JSON.parse(sample('Claude Code')) } },
      '.cursor/mcp.json': '{broken',
      '.gemini/settings.json': sample('Gemini'),
      '.mcphost.yml': sample('mcphost'),
      '.continue/config.yaml': sample('Continue'),
    });
    const found = await findImportableServers({ HOME: home, USERPROFILE: home });
    assert.deepEqual(
      [...new Set(found.map(({ host }) => host))],
      ['Claude Desktop', 'Claude Code', 'Gemini', 'mcphost', 'Continue'],
    );
    for (const { host, name, entry, summary } of found) {
      assert.doesNotMatch(summary, /k-123456/);
      const file = fileWith({ servers: { [name]: entry } });
      const [server] = (await load(file)).servers;
      const expected = name === 'remote' ? EXPECTED.remote : { ...EXPECTED.stdio, cwd: path.dirname(file) };
      assert.deepEqual(await resolve(server, { env: { KEY: 'k-123456' } }), expected);
      if (host === 'Gemini' && name !== 'remote') assert.equal(server!.timeoutMs, 90_000);
    }
  });
});
