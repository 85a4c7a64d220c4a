import assert from 'node:assert/strict';
import { chmodSync, existsSync, lstatSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { rewrite } from '../../../src/core/workspace/edit/rewrite.ts';
import { open, refusal } from './support.ts';

const LONG = Array.from({ length: 200 }, (_, index) => `line ${index};\n`).join('');
const changed = (before: string, oldText: string, newText: string) =>
  rewrite(Buffer.from(before), { oldText, newText }, 'f').toString();

describe('edit_file', () => {
  it('shows a diff, and writes only when run', async () => {
    const { edit, at, folder } = open({ 'a.sh': 'one\ntwo\n' });
    chmodSync(at('a.sh'), 0o755);
    const { mode } = statSync(at('a.sh'));
    const call = await edit('a.sh', 'two', '$& 2');
    const preview = { path: at('a.sh'), before: 'one\ntwo\n', after: 'one\n$& 2\n' };
    assert.deepEqual(call.approval, { reason: 'This changes a.sh.', scope: folder, edit: preview });
    assert.equal(readFileSync(at('a.sh'), 'utf8'), preview.before);
    assert.deepEqual((await call.run()).references, [{ path: at('a.sh'), line: 2 }]);
    assert.equal(readFileSync(at('a.sh'), 'utf8'), preview.after);
    assert.equal(statSync(at('a.sh')).mode, mode);
  });

  it('creates a file where it was told to, and not over a namesake', async () => {
    const { edit, list } = open({ 'src/a.ts': 'old' });
    for (const name of ['a.ts', '/b.ts', '/src/c.ts', 'new\\deep\\d.ts', '/path/to/e.ts'])
      await (await edit(name, undefined, 'x')).run();
    assert.equal(await list(), 'a.ts\nb.ts\ne.ts\nnew/deep/d.ts\nsrc/a.ts\nsrc/c.ts');
    await refusal(edit('/elsewhere/f.ts', undefined, 'x'), 'outside-workspace');
    for (const name of ['.git./config', '.env::$DATA', 'folder/'])
      await refusal(edit(name, undefined, 'x'), 'bad-path');
  });

  it("never replaces a file with the model's thinking, a fragment or a placeholder", async () => {
    const { edit } = open({ 'a.ts': LONG });
    await refusal(edit('a.ts', LONG, '<think>Plan first.</think>I will update it.'), 'edit-has-thinking');
    await refusal(edit('a.ts', undefined, 'a\nb\nc\n'), 'edit-would-overwrite');
    for (const line of [
      '// ... existing code ...',
      '  # rest of the file unchanged',
      '/* ... */',
      '... (rest of it)',
    ]) {
      await refusal(edit('a.ts', LONG, `line 0;\n${line}\nline 199;`), 'edit-has-elision');
    }
    assert.equal(changed('f(a)', 'a', '\n...rest,\n...other\n'), 'f(\n...rest,\n...other\n)');
    const { approval } = await edit('a.ts', LONG, 'a\nb\nc\n');
    assert.equal(approval?.reason, 'This removes 197 of the 200 lines in a.ts.');
    assert.equal(approval?.scope, undefined);
  });

  it('refuses text that matches nowhere or twice', async () => {
    const { edit } = open({ 'a.ts': 'const port = 80;\nrun();\nrun();\naaa' });
    assert.match(
      await refusal(edit('a.ts', 'const port = 8080', 'x'), 'edit-no-match'),
      /nearest line is: const port = 80;/,
    );
    assert.match(await refusal(edit('a.ts', 'run();', 'x'), 'edit-ambiguous'), /lines 2, 3/);
    await refusal(edit('a.ts', 'aa', 'x'), 'edit-ambiguous');
    await refusal(edit('a.ts', 'port', 'port'), 'edit-no-change');
  });

  it("takes the file's indentation and line ends", () => {
    assert.equal(
      changed('\tif a:\r\n\t\tb \r\nc', 'if a:\n  b\n', 'if a:\n  b\n  d\n'),
      '\tif a:\r\n\t\tb\r\n\t\td\r\nc',
    );
    assert.equal(changed('\ufeffa\r\nb\nc\r\n', 'a\nb', 'x\ny'), '\ufeffx\r\ny\nc\r\n');
    assert.throws(() => changed('if a:\n  b\nc\n', 'b \nc', 'x\ny'), /not in f/);
  });

  it('changes no other byte of a Shift-JIS file', async () => {
    const japanese = Buffer.from([0x83, 0x41, 0x95, 0x5c, 0x93, 0xfa]);
    const withLine = (line: string) => Buffer.concat([japanese, Buffer.from(`\r\n${line}\r\n`), japanese.subarray(2)]);
    const { edit, at } = open({ 'a.txt': withLine('x = 1') });
    const call = await edit('a.txt', 'x = 1', 'x = 2\ny = 3');
    assert.deepEqual(readFileSync(at('a.txt')), withLine('x = 1'));
    await call.run();
    assert.deepEqual(readFileSync(at('a.txt')), withLine('x = 2\r\ny = 3'));
    await refusal(edit('a.txt', 'x = 2', 'x = é'), 'edit-encoding');
    await refusal(edit('a.txt', 'A', 'B'), 'edit-encoding');
  });

  it('keeps any bytes around the piece', () => {
    const property = fc.property(fc.uint8Array(), fc.uint8Array(), (head, tail) => {
      const around = (middle: string) => Buffer.concat([head, Buffer.from(` ${middle} `), tail]);
      assert.deepEqual(rewrite(around('OLD_PIECE'), { oldText: 'OLD_PIECE', newText: 'new' }, 'f'), around('new'));
    });
    fc.assert(property, { seed: 1 });
  });

  it('loses nothing that changed or was typed, before or during the approval', async () => {
    const { edit, at, unsaved } = open({ 'a.txt': 'one' });
    const [call, creation] = [await edit('a.txt', 'one', 'two'), await edit('b.txt', undefined, 'new')];
    unsaved.set(at('a.txt'), 'one, and more');
    await refusal(call.run(), 'unsaved-changes');
    await refusal(edit('a.txt', 'one', 'two'), 'unsaved-changes');
    unsaved.clear();
    for (const name of ['a.txt', 'b.txt']) writeFileSync(at(name), 'one, saved');
    await refusal(call.run(), 'file-changed');
    await refusal(creation.run(), 'file-changed');
    for (const name of ['a.txt', 'b.txt']) assert.equal(readFileSync(at(name), 'utf8'), 'one, saved');
  });

  it('keeps a link a link, and refuses one swapped in during the approval', async () => {
    const { edit, at, link } = open({ 'a.txt': 'one', 'other.txt': 'two' });
    link('alias.txt', 'a.txt');
    await (await edit('alias.txt', 'one', 'two')).run();
    assert.ok(lstatSync(at('alias.txt')).isSymbolicLink());
    const call = await edit('a.txt', 'two', 'three');
    rmSync(at('a.txt'));
    link('a.txt', 'other.txt');
    await refusal(call.run(), 'file-changed');
  });

  it('always asks for what controls commands or privacy', async () => {
    const { edit, link } = open({ '.vscode/keep': '', 'linked/keep': '' });
    link('harmless', '.vscode');
    link('.cursor', 'linked');
    const names =
      '.mcp.json sub/mcp.json MCP.JSON config.json .VSCode/settings.json harmless/tasks.json .cursor/hooks.json .git/hooks/pre-commit sub/.git a.code-workspace .gitignore .env AGENTS.md';
    for (const name of names.split(' ')) {
      const { approval } = await edit(name, undefined, '{}');
      assert.ok(approval?.edit && !approval.scope, name);
    }
    assert.equal(
      (await edit('hive.json', undefined, '{"models":[{"name":"a","mcps":[]}]}')).approval?.scope,
      undefined,
    );
  });

  it('is offered for requests, not for questions', () => {
    const wanted = open().workspace.tools.find(({ name }) => name === 'edit_file')!.wantedFor!;
    for (const text of ['Fix the typo in a.md', 'can you add a test?', 'Why does it fail? Fix it.', 'Ändere den Port'])
      assert.ok(wanted(text), text);
    for (const text of ['Read notes.txt and summarize it', 'Where do we create users in a.ts?', 'hello'])
      assert.ok(!wanted(text), text);
  });
});

describe('undo', () => {
  async function edited() {
    const opened = open({ 'a.txt': '\ufeffone\r\n' });
    const edits = [];
    for (const [name, from, to] of [
      ['a.txt', 'one', 'two'],
      ['b.txt', '', 'new'],
      ['a.txt', 'two', 'three'],
      ['b.txt', 'new', 'newer'],
    ]) {
      edits.push((await (await opened.edit(name, from, to)).run()).edit!);
    }
    return { ...opened, edits };
  }

  it("restores a whole turn's bytes", async () => {
    const { workspace, edits, at } = await edited();
    await workspace.undo(edits);
    assert.equal(readFileSync(at('a.txt'), 'utf8'), '\ufeffone\r\n');
    assert.ok(!existsSync(at('b.txt')));
  });

  it('touches nothing if one file has changed since, saved or not', async () => {
    const { workspace, edits, at, unsaved } = await edited();
    unsaved.set(at('a.txt'), 'mine');
    await refusal(workspace.undo(edits), 'unsaved-changes');
    unsaved.clear();
    writeFileSync(at('a.txt'), 'mine');
    await refusal(workspace.undo(edits), 'file-changed');
    assert.equal(readFileSync(at('b.txt'), 'utf8'), 'newer');
  });

  it('keeps what the user saved between two edits', async () => {
    const { workspace, edits, at, edit } = await edited();
    writeFileSync(at('a.txt'), 'three, mine');
    edits.push((await (await edit('a.txt', 'three', 'four')).run()).edit!);
    await refusal(workspace.undo(edits), 'file-changed');
  });
});
