import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { open, refusal } from '../../unit/workspace/support.ts';

function repository(files: Record<string, string>, commit = true) {
  const opened = open(files);
  const git = (...args: string[]) =>
    execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.test', ...args], {
      cwd: opened.folder,
      encoding: 'utf8',
      stdio: 'pipe',
    });
  git('init');
  if (commit) {
    git('add', '--force', '.');
    git('commit', '--message=First');
  }
  return {
    ...opened,
    git,
    write: (name: string, text: string) => writeFileSync(opened.at(name), text, { mode: 0o755 }),
  };
}

describe('the git diff', () => {
  it('has staged, unstaged and new files, but nothing private', async () => {
    const servers = (token: string) => `{\n"mcpServers": {\n${'\n'.repeat(9)}"token": "${token}"}}`;
    const files = {
      'a b.txt': 'one\n',
      'sub/é.txt': 'one\n',
      '.env': 'hunter1',
      'old.pem': 'hunter1',
      'out.txt': 'hunter1',
      'hosts.json': servers('hunter1'),
      '.gitignore': 'out.txt',
    };
    const { workspace, write, git, at } = repository(files);
    assert.match((await workspace.attachDiff()).text!, /^Nothing has changed/);
    write('a b.txt', 'staged\n');
    git('add', 'a b.txt');
    write('sub/é.txt', 'unstaged\n');
    for (const name of ['.env', 'out.txt', 'new.txt', 'new.key']) write(name, 'hunter2');
    write('hosts.json', servers('hunter2'));
    rmSync(at('old.pem'));
    const { text } = await workspace.attachDiff();
    assert.match(
      text!,
      /\+staged\n[^]*\+unstaged\n\[New files, not yet added: new\.txt\]\n\[Private files left out: 4\]/,
    );
    assert.doesNotMatch(text!, /hunter/);
    const inner = await open({}, { folders: [at('sub')] }).workspace.attachDiff();
    assert.match(inner.text!, /^diff --git a\/é\.txt[^]*\+unstaged\n$/);
  });

  it('works before the first commit, and says when there is no repository', async () => {
    const { workspace, git } = repository({ 'a.txt': 'one\n' }, false);
    git('add', '.');
    assert.match((await workspace.attachDiff()).text!, /\+one/);
    await refusal(open().workspace.attachDiff(), 'no-repository');
  });

  it("runs nothing that the repository's config names", async () => {
    const { workspace, write, git, at } = repository({
      'a.txt': 'one\n',
      'b.txt': 'same\n',
      '.gitattributes': 'a.txt filter=x diff=x\nb.txt filter=y',
    });
    const command = `echo > "${at('ran').replaceAll('\\', '/')}"`;
    const keys =
      'core.fsmonitor core.pager diff.external diff.x.command diff.x.textconv filter.x.clean filter.y.process';
    for (const key of keys.split(' ')) git('config', key, `${command}; false`);
    git('config', 'filter.x.required', 'true');
    write('.git/hooks/post-index-change', `#!/bin/sh\n${command}`);
    write('a.txt', 'two\n');
    utimesSync(at('b.txt'), 1, 1);
    assert.match((await workspace.attachDiff()).text!, /\+two/);
    assert.ok(!existsSync(at('ran')));
    assert.throws(() => git('diff'));
    assert.ok(existsSync(at('ran')), 'plain git does run it');
    git('config', 'filter.a=b.clean', command);
    await refusal(workspace.attachDiff(), 'git-unsafe');
  });

  it('stays in the workspace when the config points elsewhere', async () => {
    const { workspace, git } = repository({ 'a.txt': 'one\n' });
    git('config', 'core.worktree', open({ 'a.txt': 'outside\n' }).folder);
    assert.match((await workspace.attachDiff()).text!, /^Nothing has changed/);
  });
});

describe('ignore rules', () => {
  it("include the repository's own in a linked worktree", async () => {
    const { git, write } = repository({ 'a.txt': '' });
    const linked = open();
    git('worktree', 'add', linked.folder);
    write('.git/info/exclude', 'mine.txt');
    writeFileSync(linked.at('mine.txt'), '');
    assert.equal(await linked.list(), 'a.txt');
  });

  it('hide what git hides', async () => {
    const names = ['a.log', 'b.txt', 'd/a.log', 'd/b.txt', 'd/e/b.txt', 'd/e/d/c', 'e/b.txt', '[f]/a.log', '[f]/e/c'];
    const pattern = fc.constantFrom(
      '*.log',
      'b.txt',
      '/b.txt',
      'e',
      'e/',
      '/e/',
      'd/e',
      'e/*',
      '**/c',
      'd/**',
      '*',
      '*/',
      '?.txt ',
      '# c',
      '[ab].*',
    );
    const rules = fc
      .array(fc.tuple(fc.constantFrom('', '', '!'), pattern), { maxLength: 3 })
      .map((lines) => lines.map((line) => line.join('')).join('\n'));
    const { git, write, workspace, at } = repository(Object.fromEntries(names.map((name) => [name, ''])), false);
    const property = fc.asyncProperty(rules, rules, rules, async (...texts) => {
      ['.', 'd', '[f]'].forEach((folder, index) => write(`${folder}/.gitignore`, texts[index]));
      const shown = git('ls-files', '--others', '--exclude-standard').split('\n');
      for (const name of names) assert.equal(await workspace.isOpenToModel(at(name)), shown.includes(name), name);
    });
    await fc.assert(property, { seed: 1, numRuns: 40 });
  });
});
