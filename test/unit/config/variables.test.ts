import assert from 'node:assert/strict';
import { homedir } from 'node:os';
import path from 'node:path';
import fc from 'fast-check';
import { forgetInputs } from '../../../src/core/config/inputs.ts';
import { loadConfig } from '../../../src/core/config/load.ts';
import { splitPlaceholders } from '../../../src/core/config/placeholders.ts';
import { Redactor } from '../../../src/core/config/secrets.ts';
import { failsWith, folderOf, memoryStore, open, resolve, serverOf } from './fixtures.ts';

describe('config variables', () => {
  it("fills in each host's variables", async () => {
    const server = await serverOf({ command: 'x' });
    const { folder } = server.origin;
    const other = path.join(folderOf({}), 'web');
    const cases = {
      '${workspaceFolder}${/}a': folder + path.sep + 'a',
      '${workspaceFolderBasename}': path.basename(folder),
      '${workspaceFolder:web}': other,
      '${userHome}': homedir(),
      '~/a': `${homedir()}/a`,
      'a~': 'a~',
      '${env:A}|${A}|${env://A}|${A:-d}': '1|1|1|1',
      '${env:NO}|${NO}|${NO:-d}|${env://NO:-http://a:1}|${EMPTY:-d}': '|${NO}|d|http://a:1|d',
      '$A ${} ${a b} ${constructor}': '$A ${} ${a b} ${constructor}',
      '${env:NESTED}': '${env:A} $&',
      '${config:a.b} ${file}': 'config=a.b file=',
    };
    const { args } = await resolve(
      { ...server, transport: { ...server.transport, args: Object.keys(cases) } },
      {
        folders: [folder, other],
        env: { A: '1', EMPTY: '', NESTED: '${env:A} $&' },
        editorVariable: async (name, argument = '') => `${name}=${argument}`,
      },
    );
    assert.deepEqual(args, Object.values(cases));
  });

  it('says which variable has no value', async () => {
    for (const entry of [
      { command: '${env://NO}' },
      { command: '${env:NO}' },
      { command: '${file}' },
      { command: '${workspaceFolder:no}' },
      { url: '${NO}' },
      { command: '${{ secrets.PANNIER_NO }}' },
    ]) {
      await assert.rejects(resolve(await serverOf(entry)), failsWith('variable-unset'));
    }
  });

  it('does not take the home folder for the workspace when none is open', async () => {
    const file = path.join(
      folderOf({ 'mcp.json': { servers: { s: { command: 'x', args: ['${workspaceFolder}'] } } } }),
      'mcp.json',
    );
    const { servers } = await loadConfig({ folders: [], userFiles: [file] });
    await assert.rejects(resolve(servers[0], { folders: [] }), /no folder is open/);
  });

  it('lays env over envFile, and starts a relative cwd at the workspace', async () => {
    const files = { '.env': '\uFEFFA=file\r\nexport B="two words" # note\r\nC=file\r\n' };
    const server = await serverOf(
      { command: 'x', cwd: 'sub', envFile: '${workspaceFolder}/.env', env: { C: 3, D: null } },
      { files },
    );
    const { env, cwd } = await resolve(server);
    assert.deepEqual(
      [env, cwd],
      [{ A: 'file', B: 'two words', C: '3', D: null }, path.join(server.origin.folder, 'sub')],
    );
    await assert.rejects(resolve(await serverOf({ command: 'x', envFile: '.env' })), failsWith('env-file-missing'));
  });

  it('refuses a header that a variable would break, without quoting it', async () => {
    const server = await serverOf({ url: 'http://a.test', headers: { A: '${env:A}' } });
    await assert.rejects(
      resolve(server, { env: { A: 'hunter22\r\nB: c' } }),
      (error: any) => /header "A"/.test(error.message) && !/hunter22/.test(JSON.stringify(error.problem)),
    );
  });

  it('tells the redactor each secret, however it arrived, and nothing else', async () => {
    const redactor = new Redactor();
    const args = [
      '${input:a}',
      '${env:MY_TOKEN}',
      '--api-key',
      'secret-3',
      'postgres://me:secret-4@db/app',
      '--port',
      'plain-1',
    ];
    const server = await serverOf(
      { command: 'x', args, env: { DB_PASSWORD: 'secret-5', MAX_TOKENS: 'plain-2' }, envFile: '.env' },
      { inputs: [{ id: 'a', password: true }], files: { '.env': 'API_KEY=secret-6\nMODE=plain-3' } },
    );
    await resolve(server, { redactor, env: { MY_TOKEN: 'secret-2' }, askInput: async () => 'secret-1' });
    assert.equal(
      redactor.redact('secret-1 secret-2 secret-3 secret-4 secret-5 secret-6'),
      '[secret-hidden] '.repeat(6).trim(),
    );
    assert.equal(redactor.redact('plain-1 plain-2 plain-3'), 'plain-1 plain-2 plain-3');
  });

  it('loses no text, fails only with a problem, and never expands a value again', async () => {
    const pieces = fc.constantFrom(
      '$',
      '{',
      '}',
      '${',
      '${{',
      '}}',
      'env:',
      'env://',
      ':-',
      'A',
      '${A}',
      'input:',
      'secrets.',
      ' ',
      '\n',
      'é',
      '/',
    );
    const server = await serverOf({ command: 'x' });
    const check = async (parts: string[]) => {
      const text = parts.join('');
      assert.equal(
        splitPlaceholders(text)
          .map((part) => (typeof part === 'string' ? part : part.written))
          .join(''),
        text,
      );
      const result = await resolve(
        { ...server, transport: { ...server.transport, args: [text] } },
        { env: { A: '${B}', B: 'LEAK' } },
      ).catch((error) => error);
      if (result instanceof Error) failsWith('variable-unset')(result);
      else assert.doesNotMatch(result.args[0], /LEAK/);
    };
    await fc.assert(fc.asyncProperty(fc.array(pieces, { maxLength: 12 }), check), { seed: 1, numRuns: 500 });
  });
});

describe('config inputs', () => {
  const entry = { command: 'x', args: ['${input:key}'] };
  const inputs = [{ id: 'key', type: 'promptString', description: 'Your key', password: true }];

  it('asks once for servers that start together, and again once forgotten', async () => {
    const { servers } = await open({ 'mcp.json': { inputs, servers: { a: entry, b: entry } } });
    const asked: any[] = [];
    const context = { secrets: memoryStore(), askInput: async (request: any) => `answer ${asked.push(request)}` };
    const both = await Promise.all(servers.map((server) => resolve(server, context)));
    assert.deepEqual(
      both.map(({ args }) => args[0]),
      ['answer 1', 'answer 1'],
    );
    assert.deepEqual([asked[0].description, asked[0].password, asked[0].server], ['Your key', true, 'a']);
    await forgetInputs(servers[0]!, context.secrets);
    assert.deepEqual((await resolve(servers[1], context)).args, ['answer 2']);
  });

  it('keeps an answer from another workspace that uses the same id', async () => {
    const secrets = memoryStore();
    await resolve(await serverOf(entry, { inputs }), { secrets, askInput: async () => 'mine' });
    await assert.rejects(resolve(await serverOf(entry, { inputs }), { secrets }), failsWith('input-needed'));
  });

  it('uses a default with nobody to ask, but not when the user declines', async () => {
    const server = await serverOf(entry, {
      inputs: [{ id: 'key', type: 'pickString', default: 'a', options: ['a', { label: 'B', value: 'b' }] }],
    });
    assert.deepEqual(server.inputs![0]!.options, [
      { label: 'a', value: 'a' },
      { label: 'B', value: 'b' },
    ]);
    assert.deepEqual((await resolve(server)).args, ['a']);
    await assert.rejects(resolve(server, { askInput: async () => undefined }), failsWith('input-needed'));
  });

  it('gets a command input from the editor', async () => {
    const server = await serverOf(entry, { inputs: [{ id: 'key', type: 'command', command: 'a.b', args: [1] }] });
    const { args } = await resolve(server, { editorVariable: async (...given) => JSON.stringify(given) });
    assert.deepEqual(args, ['["command","a.b",[1]]']);
  });
});
