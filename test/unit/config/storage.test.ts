import assert from 'node:assert/strict';
import { statSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { fingerprint } from '../../../src/core/config/fingerprint.ts';
import { findHome } from '../../../src/core/config/home.ts';
import { Marks } from '../../../src/core/config/marks.ts';
import { readJsonFile, writePrivateJson } from '../../../src/core/config/private-file.ts';
import { fileSecretStore, Redactor } from '../../../src/core/config/secrets.ts';
import { failsWith, folderOf } from './fixtures.ts';

describe('stored files', () => {
  it('are private, and a damaged one is reported without its text', async () => {
    const folder = folderOf({ 'bad.json': 'hunter22' });
    const file = path.join(folder, 'new/a.json');
    assert.equal(await readJsonFile(file), undefined);
    await writePrivateJson(file, { a: 1 });
    assert.deepEqual(await readJsonFile(file), { a: 1 });
    if (process.platform !== 'win32')
      assert.deepEqual(
        [file, path.dirname(file)].map((made) => statSync(made).mode & 0o777),
        [0o600, 0o700],
      );
    await assert.rejects(
      readJsonFile(path.join(folder, 'bad.json')),
      (error: any) => failsWith('file-corrupt')(error) && !JSON.stringify(error.problem).includes('hunter22'),
    );
  });

  it('keep secrets under PANNIER_HOME', async () => {
    const home = findHome({ PANNIER_HOME: folderOf({}) });
    await fileSecretStore(home).store('../a', 'value');
    assert.equal(await fileSecretStore(home).get('../a'), 'value');
    await fileSecretStore(home).delete('../a');
    assert.equal(await fileSecretStore(home).get('../a'), undefined);
  });
});

describe('marks', () => {
  it("see each other's changes and lose none", async () => {
    const folder = folderOf({ 'damaged.json': '{' });
    const [one, two] = [new Marks(folder), new Marks(folder)];
    await Promise.all([one.add('a', 'A'), two.add('b', 'B'), one.add('c', 'C'), one.delete('c')]);
    assert.deepEqual(await two.list(), [
      { key: 'a', label: 'A' },
      { key: 'b', label: 'B' },
    ]);
    await two.delete('a');
    assert.deepEqual([one.has('a'), one.has('b')], [false, true]);
  });

  it('hold for this process when they cannot be saved', async () => {
    const marks = new Marks(path.join(folderOf({ file: '' }), 'file/marks'));
    await assert.rejects(marks.add('a', 'A'), failsWith('write-failed'));
    assert.deepEqual([marks.has('a'), await marks.list()], [true, [{ key: 'a', label: 'A' }]]);
  });
});

describe('fingerprints and the redactor', () => {
  it('ignore the order of keys but not of items', () => {
    assert.equal(fingerprint({ a: 1, b: { c: 2, d: 3 } }), fingerprint({ b: { d: 3, c: 2 }, a: 1 }));
    assert.notEqual(fingerprint([1, 2]), fingerprint([2, 1]));
  });

  it('hide a secret as text, in JSON and in a URL', () => {
    const check = (middle: string) => {
      const secret = `key${middle}end`;
      const redactor = new Redactor();
      redactor.add(secret);
      const text = `${secret} ${JSON.stringify(secret)} ${encodeURIComponent(secret)}`;
      assert.equal(redactor.redact(text), '[secret-hidden] "[secret-hidden]" [secret-hidden]');
    };
    fc.assert(fc.property(fc.string({ unit: 'grapheme' }), check), { seed: 1 });
  });
});
