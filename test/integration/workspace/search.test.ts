import assert from 'node:assert/strict';
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { findProgram } from '../../../src/core/workspace/programs.ts';
import { open, refusal } from '../../unit/workspace/support.ts';

async function withEnv<T>(name: string, value: string, work: () => Promise<T>): Promise<T> {
  const earlier = process.env[name];
  process.env[name] = value;
  try {
    return await work();
  } finally {
    if (earlier === undefined) Reflect.deleteProperty(process.env, name);
    else process.env[name] = earlier;
  }
}

const ripgrep = findProgram('rg');
const PROJECT = {
  'src/auth/session.ts':
    "import { token } from './token';\n\nexport function refreshAccessToken(user) {\n  return renew(user);\n}\n",
  'src/app.ts': "import { refreshAccessToken } from './auth/session';\nrefreshAccessToken(me);\n",
  'test/session.test.ts': 'refreshAccessToken(a);\nrefreshAccessToken(b);\nrefreshAccessToken(c);\n',
  'notes.md': '\ufeff# Dentist\r\nTuesday at nine\r\nÜBER Größe 東京タワー\r\n',
  'budget-2031.pdf': '\0',
  'late.bin': `token\n${'x\n'.repeat(100_000)}\0`,
  'wide.js': `${'x'.repeat(5000)} needle ${'y'.repeat(5000)}`,
  '.gitignore': '\ufeffout\r\n',
  'out/built.js': 'refreshAccessToken hunter2',
  '.env': 'token=hunter2',
  'mcp.json': '{"token": "hunter2"}',
  'node_modules/a.js': 'hunter2',
};

for (const engine of ['ripgrep', 'JavaScript']) {
  describe(`search_files with ${engine}`, () => {
    const { PATH } = process.env;
    before(function () {
      if (engine === 'JavaScript') process.env.PATH = '';
      else if (!ripgrep) {
        console.warn('SKIPPED: ripgrep is not on the PATH.');
        this.skip();
      }
    });
    after(() => (process.env.PATH = PATH));

    it('puts the definition first, for a question, a name or a regex', async () => {
      const { search } = open(PROJECT);
      for (const query of [
        'Where is refreshing of tokens handled?',
        'refreshAccessToken',
        'refresh_access_token',
        'function\\s+refresh.*Token',
      ]) {
        assert.match(
          await search(query),
          /^(\[Nothing has exactly.*\n)?src\/auth\/session\.ts:3: export function/,
          query,
        );
      }
    });

    it('finds prose in any script, file names, and a match in a very long line', async () => {
      const { search } = open(PROJECT);
      assert.match(await search('when is the dentist'), /^notes\.md:1: # Dentist\n {2}line 2: Tuesday at nine\n/);
      for (const query of ['über', '東京']) assert.match(await search(query), /^notes\.md:3:/);
      assert.equal(await search('budget'), 'budget-2031.pdf');
      assert.equal(await search('*.md'), 'notes.md');
      assert.match(await search('needle'), /^wide\.js:1: …x{1,60} needle y{1,160}…$/);
      assert.match(await search('--pre=x ('), /^Nothing matches/);
    });

    it('keeps to a folder or file, and gets past a made-up one', async () => {
      const { search } = open(PROJECT);
      for (const where of ['test', 'test/**/*.ts', 'session.test.ts'])
        assert.doesNotMatch(await search('token', where), /src\//);
      const elsewhere = open({ 'a.txt': 'dentist' }).folder;
      assert.match(await search('dentist', elsewhere), /^\[Searched the whole.*\nnotes\.md[^]*東京タワー$/);
      assert.match(await search('dentist', 'documents'), /Searched the whole.*\nnotes\.md/);
    });

    it('shows nothing private, linked or not', async () => {
      const { search, link } = open(PROJECT);
      link('alias.txt', '.env');
      assert.match(await search('hunter2'), /^Nothing matches/);
      assert.doesNotMatch(await search('token alias'), /hunter2|\.env|out\/|mcp/);
    });

    it('sees unsaved, new and deleted text', async () => {
      const { search, unsaved, at } = open(PROJECT);
      unsaved.set(at('notes.md'), 'Plumber');
      assert.equal(await search('plumber'), 'notes.md:1: Plumber');
      assert.match(await search('dentist'), /^Nothing matches/);
      writeFileSync(at('new.txt'), 'budget');
      rmSync(at('budget-2031.pdf'));
      assert.equal(await search('budget'), 'new.txt:1: budget');
    });

    it('stays short, and says that there is more', async () => {
      const { search, prepare } = open(
        Object.fromEntries(Array.from({ length: 60 }, (_, index) => [`f${index}.ts`, 'TODO: tidy\n'.repeat(300)])),
      );
      const text = await search('TODO');
      assert.ok(text.length < 2400);
      assert.match(text, /More files match: 44/);
      await refusal(search('x'.repeat(600)), 'query-too-long');
      await assert.rejects((await prepare('search_files', { query: 'tidy' }, { signal: AbortSignal.abort() })).run(), {
        name: 'AbortError',
      });
    });
  });
}

describe('ripgrep', () => {
  before(function () {
    if (ripgrep && process.platform !== 'win32') return;
    console.warn('SKIPPED: these need ripgrep and a POSIX system.');
    this.skip();
  });

  it('gives the same results as the fallback', async () => {
    const word = fc.constantFrom(
      'retry',
      'Retries',
      'after',
      'retryAfter',
      'AFTER_ALL',
      'token',
      'É',
      'éa',
      'a.b(',
      ' ',
      '\n',
      '\r\n',
      '_',
    );
    const text = (maxLength: number) =>
      fc.array(word, { minLength: 1, maxLength, size: 'max' }).map((words) => words.join(''));
    const name = fc.constantFrom(
      'a.ts',
      'b c.md',
      'retry/d.ts',
      'test/token.ts',
      '.hidden/e',
      '.env',
      'out/f.ts',
      'x\n\nzz../g',
      '-h',
      'i.log',
    );
    const property = fc.asyncProperty(fc.dictionary(name, text(60), { minKeys: 5 }), text(3), async (files, query) => {
      const { search } = open({ ...files, '.gitignore': 'out\n{a,z}.ts', '.ignore': '*.log' });
      assert.equal(await search(`${query}?`), await withEnv('PATH', '', () => search(`${query}?`)));
    });
    await fc.assert(property, { seed: 1, numRuns: 40 });
  });

  it('runs nothing from a config file or from the workspace', async () => {
    const { search, at } = open({ 'a.txt': 'needle' });
    writeFileSync(at('rg'), `#!/bin/sh\n: > ${at('ran')}\n`, { mode: 0o755 });
    writeFileSync(at('.ripgreprc'), `--pre=${at('rg')}\n`);
    const found = await withEnv('RIPGREP_CONFIG_PATH', at('.ripgreprc'), () =>
      withEnv('PATH', `.::${process.env.PATH}`, () => search('needle')),
    );
    assert.equal(found, 'a.txt:1: needle');
    assert.ok(!existsSync(at('ran')));
  });

  it("is the editor's where there is one, and is done without when broken", async () => {
    const { at } = open();
    writeFileSync(at('rg'), `#!/bin/sh\n: > ${at('ran')}\nexit 2\n`, { mode: 0o755 });
    const editor = { unsavedText: () => undefined, ripgrepPaths: [at('missing'), at('rg')] };
    assert.equal(await open({ 'a.txt': 'needle' }, { editor }).search('needle'), 'a.txt:1: needle');
    assert.ok(existsSync(at('ran')));
  });
});
