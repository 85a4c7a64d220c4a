import assert from 'node:assert/strict';
import { truncateSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import fc from 'fast-check';
import { pageOf, partsOf } from '../../../src/core/workspace/paging.ts';
import { Workspace } from '../../../src/core/workspace/workspace.ts';
import { scratch } from '../../support/scratch.ts';
import { open, refusal } from './support.ts';

describe('read_file', () => {
  it('takes a path however a small model writes it', async () => {
    const { read, at, folder } = open({ 'docs/My Notes.txt': 'hello' });
    const name = 'docs/My Notes.txt';
    const parents = ['', './', '/', '@', '/path/to/', '/workspace/', `${path.basename(folder)}/`, 'docs/../'];
    const others = ['docs\\My Notes.txt', ` "${name}" `, at(name), pathToFileURL(at(name)).href];
    for (const written of [...parents.map((parent) => parent + name), ...others]) {
      assert.match(await read(written), /^(\[docs\/My Notes.txt\]\n)?hello$/, written);
    }
    for (const written of ['My Notes.txt', '/My Notes.txt', 'DOCS/my notes.TXT']) {
      assert.equal(await read(written), `[${name}]\nhello`);
    }
  });

  it('finds a name whose accents are composed another way', async () => {
    assert.match(await open({ 'cafe\u0301.txt': 'menu' }).read('caf\u00e9.txt'), /menu/);
  });

  it('says what to call when a path is missing or ambiguous', async () => {
    const { read } = open({ 'notes.txt': '', 'a/index.ts': '', 'b/index.ts': '' });
    for (const near of ['note.txt', 'notes.md', 'notes', 'ntoes.txt', 'docs/notes.txt']) {
      assert.match(await refusal(read(near), 'file-not-found'), /Did you mean notes\.txt\?/, near);
    }
    assert.match(await refusal(read('zebra.py'), 'file-not-found'), /search for the file/);
    assert.match(await refusal(read('index.ts'), 'path-ambiguous'), /a\/index\.ts, b\/index\.ts/);
    assert.match(await refusal(read('https://example.test/a'), 'bad-path'), /fetch_url/);
    await refusal(read(''), 'missing-argument');
    await refusal(read('a\0b'), 'file-not-found');
    await refusal(read('x'.repeat(5000)), 'bad-path');
  });

  it('reads a range, with no gutter', async () => {
    const { read } = open({ 'a.txt': 'one\ntwo\nthree\nfour\n' });
    assert.equal(await read('a.txt', { start_line: 2, end_line: 3 }), 'two\nthree\n[Lines 2-3 of 4.]');
    assert.equal(await read('a.txt:2-3'), 'two\nthree\n[Lines 2-3 of 4.]');
    assert.equal(await read('a.txt', { start_line: 0, end_line: -1 }), 'one\ntwo\nthree\nfour\n');
    assert.match(await refusal(read('a.txt', { start_line: 9 }), 'past-the-end'), /only 4 lines/);
  });

  it('gives all of any text to a model that follows the notes, within the budget', () => {
    const line = fc.oneof(
      fc.string({ unit: fc.constantFrom('a', ' ', '😀') }),
      fc.nat(900).map((size) => 'x😀'.repeat(size)),
    );
    const property = fc.property(
      fc.array(line, { minLength: 1, maxLength: 30 }),
      fc.integer({ min: 300, max: 2000 }),
      (lines, maxChars) => {
        const text = `${lines.join('\n')}.`;
        let seen = '';
        for (let position: any = {}; position;) {
          const page = pageOf(text, 'f', position, maxChars);
          assert.ok(page.length <= maxChars && page.isWellFormed());
          const [, nextLine] = /start_line (\d+)\.\]$/.exec(page) ?? [];
          const [, sameLine, column] = /path f:(\d+):(\d+)\]$/.exec(page) ?? [];
          seen += page.replace(/\n\[Line.*\]$/, nextLine ? '\n' : '');
          position = (nextLine || sameLine) && { line: Number(nextLine ?? sameLine), column: Number(column ?? 1) };
        }
        assert.equal(seen, text);
        assert.equal(partsOf(text, maxChars).join(''), text);
        assert.ok(partsOf(text, maxChars).every((part) => part.length <= maxChars));
      },
    );
    fc.assert(property, { seed: 1, numRuns: 60 });
  });

  it('reads a BOM and CRLF as a clean file, and names any other encoding as the cause', async () => {
    const { read } = open({
      'windows.txt': '\ufeffcafé\r\nau lait\r\n',
      'latin.txt': Buffer.from('café', 'latin1'),
      'wide.txt': Buffer.from('\ufeffcafé', 'utf16le'),
      'empty.txt': '',
    });
    assert.equal(await read('windows.txt'), 'café\nau lait\n');
    assert.match(await read('latin.txt'), /not saved as UTF-8.*\ncaf/);
    assert.match(await refusal(read('wide.txt'), 'not-text'), /UTF-16/);
    assert.match(await read('empty.txt'), /is empty/);
  });

  it('sees unsaved text', async () => {
    const { read, unsaved, at } = open({ 'a.txt': 'saved' });
    unsaved.set(at('a.txt'), 'typed');
    assert.equal(await read('A.TXT'), '[a.txt]\ntyped');
  });

  it('refuses a file past the limit', async () => {
    const { read, at } = open({ 'huge.log': '' });
    truncateSync(at('huge.log'), 33 * 1024 * 1024);
    assert.match(await refusal(read('huge.log'), 'file-too-large'), /32 MB/);
  });

  it('keeps several folders apart', async () => {
    const [one, two] = [scratch({ 'app/a.txt': 'one', 'app/only.txt': 'only' }), scratch({ 'app/a.txt': 'two' })];
    const { read, list } = open({}, { folders: [path.join(one, 'app'), path.join(two, 'app')] });
    assert.equal(await list(), 'app-2/a.txt\napp/a.txt\napp/only.txt');
    assert.equal(await read('app-2/a.txt'), 'two');
    assert.equal(await read('only.txt'), '[app/only.txt]\nonly');
    await refusal(read('a.txt'), 'path-ambiguous');
  });

  it('is not offered without a folder', () => {
    assert.deepEqual(
      new Workspace({ folders: [] }).tools.map(({ name }) => name),
      ['fetch_url'],
    );
  });
});

describe('list_files', () => {
  const many = (folder: string, count: number) =>
    Object.fromEntries(Array.from({ length: count }, (_, index) => [`${folder}/f${index}.ts`, '']));

  it('shows all of a small project, also through read_file', async () => {
    const { list, read } = open({ 'a.txt': '', 'src/deep/b.ts': '' });
    for (const written of [undefined, '', '.', './', '/', '*', '**/*'])
      assert.equal(await list(written), 'a.txt\nsrc/deep/b.ts');
    assert.equal(await read('src'), 'src/deep/b.ts');
    assert.equal(await list('*.ts'), 'src/deep/b.ts');
    assert.match(await list('a.txt'), /read_file/);
  });

  it('shows the top of a large one, and says what it left out', async () => {
    const { list, unasked } = open({ 'a.txt': '', ...many('src', 60), 'src/z/last.ts': '' });
    assert.equal(await list(), 'a.txt\nsrc/');
    const text = await unasked('list_files', { path: 'src' }, { maxChars: 300 });
    assert.ok(text.length <= 300);
    assert.match(text, /src\/z\/\n\[\d+ more\. Call search_files/);
  });
});
