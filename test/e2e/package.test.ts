import assert from 'node:assert/strict';
import { readFileSync, statSync } from 'node:fs';
import { listFiles, PackageManager } from '@vscode/vsce';
import { build } from 'esbuild';

describe('the .vsix', () => {
  it('is under 3 MB', () => assert.ok(statSync('pannier.vsix').size < 3_000_000));

  it('holds the bundle, its media and its notices, and nothing else', async () => {
    const files = await listFiles({ packageManager: PackageManager.None });
    const expected =
      /^(dist\/.*\.(js|css|ttf)|dist\/NOTICES\.txt|media\/.*|package\.json|LICENSE|README\.md|CHANGELOG\.md)$/;
    assert.deepEqual(
      files.filter((file) => !expected.test(file)),
      [],
    );
    const needed = [
      'dist/cli.js',
      'dist/NOTICES.txt',
      'media/icon.png',
      'media/mcp.schema.json',
      'LICENSE',
      'CHANGELOG.md',
    ];
    assert.deepEqual(
      needed.filter((file) => !files.includes(file)),
      [],
    );
  });

  it('credits what is bundled, and no build tool', () => {
    const notices = readFileSync('dist/NOTICES.txt', 'utf8');
    for (const name of ['ollama', 'preact', '@modelcontextprotocol/sdk'])
      assert.match(notices, RegExp(`^${name} \\d`, 'm'));
    assert.match(notices, /^@vscode\/codicons .*CC-BY/m);
    assert.doesNotMatch(notices, /^(mocha|esbuild) \d/m);
  });

  it('reads neither the host nor any library to activate', async () => {
    const { metafile } = await build({
      entryPoints: ['src/vscode/extension.ts'],
      bundle: true,
      packages: 'external',
      platform: 'node',
      format: 'esm',
      write: false,
      metafile: true,
    });
    const reached = new Set(['src/vscode/extension.ts']);
    for (const file of reached) {
      for (const { path, kind } of metafile.inputs[file]?.imports ?? [])
        if (kind === 'import-statement') reached.add(path);
    }
    assert.deepEqual(
      [...reached].filter((file) => !/^(src\/|node:|vscode$)/.test(file) || file.endsWith('core/host.ts')),
      [],
    );
  });
});
