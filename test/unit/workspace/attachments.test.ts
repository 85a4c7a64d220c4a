import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { until } from '../../support/scratch.ts';
import { open } from './support.ts';

describe('attachments', () => {
  it('hold a file, some lines, an image or a folder', async () => {
    const { workspace, at, unsaved } = open({ 'src/a.ts': 'saved', 'src/big.ts': 'x'.repeat(20_000), 'p.PNG': 'png' });
    unsaved.set(at('src/a.ts'), '1\n2\n3\n');
    assert.deepEqual(await workspace.attach(at('src/a.ts')), { label: 'src/a.ts', text: '1\n2\n3\n' });
    assert.deepEqual(await workspace.attach('a.ts', { start: 2, end: 3 }), { label: 'src/a.ts:2-3', text: '2\n3' });
    assert.deepEqual(await workspace.attach('p.PNG'), {
      label: 'p.PNG',
      image: { mimeType: 'image/png', data: 'cG5n' },
    });
    assert.deepEqual(await workspace.attach('src'), {
      label: 'src/',
      text: 'src/a.ts\nsrc/big.ts\n\n[src/a.ts]\n1\n2\n3',
    });
  });

  it('include AGENTS.md however it was saved', async () => {
    assert.equal(
      await open({ 'agents.md': '\ufeffBe brief.\r\nUse tabs.\r\n' }).workspace.instructions(),
      'Be brief.\nUse tabs.',
    );
    assert.equal(await open().workspace.instructions(), '');
  });

  it('locate references in an answer', async () => {
    const { workspace, at } = open({ 'src/a.ts': '' });
    for (const text of ['src/a.ts:12', 'a.ts:12:3', './src/a.ts#L12', 'src\\a.ts:12-20']) {
      assert.deepEqual(await workspace.locate(text), { path: at('src/a.ts'), line: 12 });
    }
    for (const text of ['e.g', 'src', '', 'https://example.test/a.ts'])
      assert.equal(await workspace.locate(text), undefined);
  });
});

describe('@ completion', () => {
  it('puts the start of a name before its middle, the path and scattered letters', async () => {
    const { workspace, at } = open({
      'a/b/User.ts': '',
      'superuser.ts': '',
      'users/x.ts': '',
      'u-s-e-r.ts': '',
      'no.ts': '',
    });
    const labels = async (query: string, limit?: number) =>
      (await workspace.complete(query, limit)).map(({ label }) => label);
    assert.deepEqual(await labels('user'), ['users', 'a/b/User.ts', 'superuser.ts', 'users/x.ts', 'u-s-e-r.ts']);
    assert.deepEqual(await labels('USER', 2), ['users', 'a/b/User.ts']);
    assert.deepEqual(await workspace.complete('.\\users\\'), [
      { path: at('users/x.ts'), label: 'users/x.ts', folder: false },
    ]);
  });

  it('learns of new files', async () => {
    const { workspace, at } = open();
    assert.deepEqual(await workspace.complete(''), []);
    writeFileSync(at('new.ts'), '');
    workspace.invalidate();
    await until(async () => (await workspace.complete('new')).length === 1);
  });
});
