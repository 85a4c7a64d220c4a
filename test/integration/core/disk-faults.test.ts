import assert from 'node:assert/strict';
import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import path from 'node:path';
import { mock } from 'node:test';
import { allow, calling, closeHosts, digest, scriptedHost } from '../../support/host.ts';
import { fixtureEntry } from '../../support/servers/fixture.ts';

type Rig = Awaited<ReturnType<typeof scriptedHost>>;

const ROOM = 1024 * 1024;
const children: ChildProcess[] = [];

/** With `full`, the kernel cuts a write short at `ROOM` and refuses the next, as it does when a disk fills. */
async function otherProcess({ folder, host, ollama }: Rig, { id, full }: { id?: string; full?: boolean }) {
  const [command, ...args] = [
    ...(full ? ['bash', '-c', `ulimit -f ${ROOM / 1024} && exec "$@"`, 'bash'] : []),
    ...[process.execPath, '--import=tsx', path.resolve('test/integration/core/other-process.ts')],
    JSON.stringify({ folder, home: host.home, ollamaUrl: ollama.url, id }),
  ];
  const child = spawn(command, args, { stdio: ['ignore', 'ignore', 'pipe', 'ipc'] });
  child.stderr!.pipe(process.stderr);
  children.push(child);
  await once(child, 'message');
  return async (job: object) => (child.send(job), (await once(child, 'message'))[0]);
}

async function closeAll() {
  for (const child of children.splice(0)) child.kill();
  await closeHosts();
}

const contents = (folder: string) =>
  Object.fromEntries(fs.readdirSync(folder).map((name) => [name, fs.readFileSync(path.join(folder, name), 'utf8')]));
const answers = (chat: any) => chat.transcript.turns.map(digest).map(({ message, answer }) => [message.text, answer]);

describe('a disk that fills', function () {
  this.timeout(60_000);
  before(function () {
    if (process.platform !== 'win32') return;
    console.warn('SKIPPED: Windows has no limit on the size of a file to stand for a full disk.');
    this.skip();
  });
  afterEach(closeAll);

  const ofSize = (bytes: number) => 'first\n'.padEnd(bytes, 'some more words\n');
  const lengthen = (file: string) =>
    calling('edit_file', { path: file, old_text: 'first', new_text: 'the very first' });
  // A failure prints the sizes, not a megabyte of difference.
  function assertHolds(folder: string, files: Record<string, string>) {
    const sizes = (all: Record<string, string>) => Object.keys(all).map((name) => `${name} ${all[name].length}`);
    assert.deepEqual(sizes(contents(folder)).sort(), sizes(files).sort());
    for (const [name, text] of Object.entries(contents(folder))) assert.ok(text === files[name], name);
  }

  it('during an edit leaves the old bytes and no part of a new file, and the user is told', async () => {
    const files = { 'a.txt': ofSize(ROOM - 1) };
    const rig = await scriptedHost([], { files });
    const run = await otherProcess(rig, { full: true });
    for (const edit of [lengthen('a.txt'), calling('edit_file', { path: 'new.txt', new_text: ofSize(ROOM + 1) })]) {
      rig.ollama.script = [edit, 'It failed.'];
      const { states, calls } = digest((await run({ text: 'Make the edit' })).result);
      assertHolds(rig.folder, files);
      assert.deepEqual(states, ['edit_file error']);
      assert.match(calls[0].output!.text, /txt could not be written.*free disk space/s);
    }
  });

  it('while a server is added leaves the config whole', async () => {
    const files = { 'a.txt': '', 'servers.json': `${'{"mcpServers": {}}\n//'.padEnd(ROOM - 2, '-')}\n` };
    const rig = await scriptedHost([], { files });
    const run = await otherProcess(rig, { full: true });
    const { result } = await run({ config: path.join(rig.folder, 'servers.json') });
    assert.equal(result.code, 'write-failed');
    assertHolds(rig.folder, files);
  });

  it('during an undo cuts no file short, the user is told, and the undo works once there is room', async () => {
    // The undo of a.txt fits and comes first. That of b.txt does not fit, and nor does putting a.txt back.
    const files = { 'a.txt': ofSize(ROOM - 1), 'b.txt': ofSize(ROOM + 1) };
    const edits = { calls: [...lengthen('b.txt').calls, ...lengthen('a.txt').calls] };
    const rig = await scriptedHost([edits, 'Done.'], { files });
    const turn = await rig.ask('Make the edits', allow);
    assert.deepEqual(turn.states, ['edit_file ok', 'edit_file ok']);
    const edited = contents(rig.folder);
    const run = await otherProcess(rig, { id: rig.chat.id, full: true });
    const { result } = await run({ undo: turn.id });
    assertHolds(rig.folder, { ...edited, 'a.txt': files['a.txt'] });
    assert.deepEqual([result.code, result.message], ['write-failed', 'b.txt could not be written.']);
    await rig.chat.undoEdits(turn.id);
    assertHolds(rig.folder, files);
  });
});

describe('a home with chats that has become read-only', () => {
  const restore = () => (mock.restoreAll(), syncBuiltinESMExports());
  afterEach(() => (restore(), closeAll()));

  /** Permissions would not stop root. */
  function refuseWrites(folders: string[], code: string) {
    const error = Object.assign(new Error(`${code}: cannot write`), { code });
    const refuse = (owner: any, name: string, how: (args: any[]) => unknown, writes?: (args: any[]) => boolean) => {
      const real = owner[name];
      mock.method(owner, name, (...args: any[]) =>
        folders.some((folder) => String(args[0]).startsWith(folder)) && (writes?.(args) ?? true)
          ? how(args)
          : real(...args),
      );
    };
    const opensToWrite = ([, flags]: any[]) => /[wa+]/.test(flags);
    refuse(fs, 'appendFileSync', () => assert.fail(error));
    refuse(fs, 'open', (args) => args.at(-1)(error), opensToWrite);
    for (const name of ['writeFile', 'rm']) refuse(fs.promises, name, () => Promise.reject(error));
    syncBuiltinESMExports();
  }

  for (const code of ['EROFS', 'EACCES']) {
    it(`(${code}) still opens them and answers, says so, and saves all once it can`, async () => {
      const script = ['One.', calling('count'), 'Two.', 'Three.'];
      const { chat, ask, another, host } = await scriptedHost(script, { servers: { s: fixtureEntry() } });
      await ask('First question');
      const saved = contents(host.chats.folder);
      refuseWrites([host.home.data, host.home.cache], code);

      const next = another();
      assert.equal((await next.chats.list())[0].title, 'First question');
      const reopened = await next.openChat(chat.id);
      const turn = digest(await reopened.send({ text: 'Use count' }, { approve: async () => 'always' }));
      assert.deepEqual([turn.states, turn.answer, turn.notices], [['count ok'], 'Two.', ['write-failed']]);
      const { problem } = turn.parts.find((part) => part.kind === 'notice')!;
      assert.deepEqual([problem.file, problem.detail], [host.chats.folder, `${code}: cannot write`]);
      await assert.rejects(next.chats.delete(chat.id), /could not delete/);
      assert.deepEqual(contents(host.chats.folder), saved);

      restore();
      await reopened.send({ text: 'Third question' });
      assert.deepEqual(answers(await another().openChat(chat.id)), [
        ['First question', 'One.'],
        ['Use count', 'Two.'],
        ['Third question', 'Three.'],
      ]);
    });
  }
});

describe('three processes on one chat', () => {
  afterEach(closeAll);

  it('each keep their turn, and those that go on in a copy say so', async function () {
    this.timeout(60_000);
    const rig = await scriptedHost(({ messages }) => `Heard ${messages.at(-1).content.at(-1)}.`);
    const { id } = rig.chat;
    await rig.ask('Question 0');
    const before = contents(rig.host.chats.folder)[`${id}.jsonl`];
    const writers = await Promise.all([1, 2, 3].map(() => otherProcess(rig, { id })));
    const ends = await Promise.all(writers.map((run, at) => run({ text: `Question ${at + 1}` })));
    assert.equal(new Set(ends.map((end) => end.id)).size, 3);
    for (const [at, end] of ends.entries()) {
      assert.deepEqual(digest(end.result).notices, end.id === id ? [] : ['chat-copied']);
      // The first file may also hold the question of a process that then moved to a copy.
      const answered = answers(await rig.host.openChat(end.id)).filter(([, answer]) => answer);
      assert.deepEqual(
        answered,
        [0, at + 1].map((number) => [`Question ${number}`, `Heard ${number}.`]),
      );
    }
    assert.ok(contents(rig.host.chats.folder)[`${id}.jsonl`].startsWith(before));
  });
});
