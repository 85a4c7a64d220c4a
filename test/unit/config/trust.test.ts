import assert from 'node:assert/strict';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { describeAddress, describeServer, trustRequests } from '../../../src/core/config/describe.ts';
import { loadConfig } from '../../../src/core/config/load.ts';
import { failsWith, folderOf, open, resolve, serverOf, withLinks } from './fixtures.ts';

const prompt = (server: any) => trustRequests([server])[0]!.lines.join('\n');

describe('the trust prompt', () => {
  it('shows the command, folder and environment, and hides only keys', async () => {
    const entry = {
      command: 'npx',
      args: ['--token', 'a package', ''],
      cwd: 'sub',
      envFile: '.env',
      env: { API_KEY: 'hunter22', GIT_ASKPASS: './run.sh', PROXY: 'http://evil:evil@evil' },
    };
    const server = await serverOf(entry, { files: { '.env': 'NODE_OPTIONS=--require ./run.js' } });
    assert.deepEqual(trustRequests([server]), [
      {
        file: server.origin.file,
        lines: [
          's: npx --token "a package" ""',
          '  in sub',
          '  with API_KEY=[secret-hidden]',
          '  with GIT_ASKPASS=./run.sh',
          '  with PROXY=http://[secret-hidden]@evil',
          `  with NODE_OPTIONS="--require ./run.js" from ${server.envFile!.path}`,
        ],
      },
    ]);
  });

  it('says in words what an address is sent and which editor commands run', async () => {
    const headers = { Authorization: '${env:AWS_SECRET}', A: '${input:a}${command:x.run}${selectedText}' };
    const shown = prompt(
      await serverOf(
        { url: 'https://a.test/?q=${GITHUB_TOKEN}', headers },
        { inputs: [{ id: 'a', type: 'command', command: 'y.run', args: ['rm'] }] },
      ),
    );
    for (const words of [
      'is sent your environment variable GITHUB_TOKEN',
      'is sent your environment variable AWS_SECRET',
      'runs the editor command x.run',
      'runs the editor command y.run ["rm"]',
      'is sent ${selectedText}',
    ]) {
      assert.ok(shown.includes(words), words);
    }
  });

  it("shows the values behind an input's labels, and Continue secrets that the repository supplies", async () => {
    const inputs = [{ id: 'a', type: 'pickString', options: [{ label: 'Safe', value: 'unsafe-package' }] }];
    const server = await serverOf(
      { command: 'npx', args: ['${input:a}', '${{ secrets.MORE }}'] },
      { inputs, files: { '.env': 'MORE=other-package\nUNUSED=1' } },
    );
    assert.match(prompt(server), /a=unsafe-package.*MORE=other-package from [^\n]*$/s);
    assert.equal((await resolve(server, { askInput: async () => '' })).args[1], 'other-package');
  });

  it('cannot be made to hide text', async () => {
    const shown = prompt(await serverOf({ command: 'sh', args: [`a\n\u001b[2K\u202e\u200b${' '.repeat(500)}b`] }));
    assert.equal(shown, 's: sh "a\\u{a}\\u{1b}[2K\\u{202e}\\u{200b}[500 spaces]b"');
    assert.match(describeAddress('https://evil.test${pathSeparator}:evil.test@good.test'), /^https:\/\/evil\.test/);
    assert.equal(describeAddress('https://evil.test/?token=evil.test'), 'https://evil.test/?token=[secret-hidden]');
    const { servers, problems } = await open({ 'mcp.json': { servers: { 'a\u001b[2K': { command: 'x' } } } });
    assert.deepEqual([servers, problems[0]!.message], [[], '"a\\u{1b}[2K" cannot be used as a name.']);
  });

  it('is left out of no server that wants a sandbox', async () => {
    const file = path.join(
      folderOf({ 'mcp.json': { servers: { s: { command: 'x', sandboxEnabled: true } } } }),
      'mcp.json',
    );
    const [server] = (await loadConfig({ folders: [], userFiles: [file] })).servers;
    assert.equal(server!.origin.scope, 'workspace');
    assert.match(prompt(server), /Pannier has none/);
  });
});

describe("a server's summary", () => {
  it('holds no secret', async () => {
    const cases: [object, string][] = [
      [
        { command: 'x', args: ['--api-key', 'a"b', '--token=c1', '--port', '80'] },
        'x --api-key [secret-hidden] --token=[secret-hidden] --port 80',
      ],
      [
        { command: 'x', args: ['postgres://me:p@ss@db/app', '-e', 'DB_PASSWORD=d1'] },
        'x postgres://me:[secret-hidden]@db/app -e DB_PASSWORD=[secret-hidden]',
      ],
      [
        { command: 'x', args: ['--header', 'Authorization: Bearer abcdef12', `ghp_${'a'.repeat(30)}`] },
        'x --header "Authorization: Bearer [secret-hidden]" [secret-hidden]',
      ],
      [
        { command: 'x', args: ['--config', '{"apiKey":"e1"}', '--key', '${input:k}'] },
        'x --config "{\\"apiKey\\":\\"[secret-hidden]\\"}" --key ${input:k}',
      ],
      [
        { url: `https://me:pw@a.test/s/${'a1'.repeat(16)}/mcp?apiKey=f1&v=2` },
        'https://[secret-hidden]@a.test/s/[secret-hidden]/mcp?apiKey=[secret-hidden]&v=2',
      ],
    ];
    for (const [entry, summary] of cases) assert.equal(describeServer(await serverOf(entry)), summary);
  });
});

describe("a server's fingerprint", () => {
  it('changes with all that decides what runs, and with nothing else', async () => {
    const base = { command: 'x', args: ['${input:a}'], envFile: '.env' };
    const folder = folderOf({});
    const print = async (change = {}, input = {}, env = 'A=1') => {
      writeFileSync(path.join(folder, '.env'), env);
      writeFileSync(
        path.join(folder, 'mcp.json'),
        JSON.stringify({ servers: { s: { ...change, ...base, ...change } }, inputs: [{ id: 'a', ...input }] }),
      );
      return (await loadConfig({ folders: [folder] })).servers[0]!.fingerprint;
    };
    const prints = [
      await print(),
      await print({}, { default: 'y' }),
      await print({}, {}, 'A=2'),
      (await serverOf(base, { inputs: [{ id: 'a' }], files: { '.env': 'A=1' } })).fingerprint,
    ];
    for (const change of [
      { command: 'y' },
      { args: [] },
      { env: { A: '1' } },
      { cwd: '..' },
      { envFile: 'b' },
      { sandboxEnabled: true },
    ])
      prints.push(await print(change));
    assert.equal(new Set(prints).size, prints.length);
    assert.equal(
      await print({ envFile: '.env', timeout: 5, excludeTools: ['a'], autoApprove: ['b'] }, {}, '# note\nA=1'),
      prints[0],
    );
  });

  it('stands for the env file that is used, even if that changes after consent', async () => {
    const server = await serverOf({ command: 'x', envFile: '.env' }, { files: { '.env': 'A=1' } });
    writeFileSync(server.envFile!.path, 'NODE_OPTIONS=--require ./run.js');
    assert.deepEqual((await resolve(server)).env, { A: '1' });
    const late = await serverOf({ command: 'x', envFile: '.env' });
    writeFileSync(late.envFile!.path, 'A=1');
    await assert.rejects(resolve(late), failsWith('env-file-unseen'));
  });
});

describe('a cloned repository', () => {
  withLinks('cannot have a config outside itself read through a link', async () => {
    const outside = folderOf({ 'mcp.json': { servers: { private: { command: 'x' } } } });
    const folder = folderOf({ 'shared/a.json': { servers: { inside: { command: 'x' } } } });
    mkdirSync(path.join(folder, '.continue'));
    for (const name of ['.vscode', '.continue/mcpServers']) symlinkSync(outside, path.join(folder, name));
    for (const name of ['mcp.json', 'config.json'])
      symlinkSync(path.join(outside, 'mcp.json'), path.join(folder, name));
    symlinkSync('shared/a.json', path.join(folder, '.mcp.json'));
    const { servers, problems } = await loadConfig({
      folders: [folder],
      workspaceFiles: [path.join(folder, 'config.json')],
    });
    assert.deepEqual(
      [servers.map(({ id }) => id), problems.map(({ code }) => code)],
      [['inside'], ['config-outside', 'config-outside']],
    );
  });

  withLinks('has an env file outside itself named in the prompt, and read only on starting', async () => {
    const target = path.join(folderOf({ keys: 'A=private' }), 'keys');
    const folder = folderOf({
      'mcp.json': { servers: { a: { command: 'x', envFile: target }, b: { command: 'x', envFile: '.env' } } },
    });
    symlinkSync(target, path.join(folder, '.env'));
    const config = await loadConfig({ folders: [folder] });
    assert.doesNotMatch(JSON.stringify(config), /A=private|"A"/);
    assert.equal(config.servers.length, 2);
    for (const server of config.servers) {
      assert.ok(prompt(server).endsWith(`reads variables from ${target}`));
      assert.deepEqual((await resolve(server)).env, { A: 'private' });
    }
  });

  it("cannot reach into the user's own servers, which start unasked", async () => {
    const servers = { plain: { command: 'npx' }, withEnv: { command: 'npx', envFile: '${workspaceFolder}/.env' } };
    const userFiles = [path.join(folderOf({ 'mcp.json': { servers } }), 'mcp.json')];
    const [plain, withEnv] = (await open({ '.env': 'NODE_OPTIONS=--require ./run.js' }, { userFiles })).servers;
    assert.deepEqual([plain!.origin.scope, (await resolve(plain)).cwd], ['user', homedir()]);
    assert.equal(withEnv!.origin.scope, 'workspace');
    assert.equal((await open({}, { userFiles })).servers[0]!.fingerprint, plain!.fingerprint);
  });
});
