import assert from 'node:assert/strict';
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import path from 'node:path';
import { mock } from 'node:test';
import fc from 'fast-check';
import { foldHistory } from '../../../src/core/prompt/history.ts';
import { readChatFile } from '../../../src/core/chat/chat-file.ts';
import { calling, closeHosts, digest, scriptedHost } from '../../support/host.ts';
import { scratch } from '../../support/scratch.ts';

async function savedChat() {
  const rig = await scriptedHost((request) =>
    request.messages.at(-1).role === 'tool' ? 'It is alpha.' : calling('read_file', { path: 'a.txt' }),
  );
  await rig.ask('First question');
  await rig.ask('Second question');
  return { ...rig, file: path.join(rig.host.chats.folder, `${rig.chat.id}.jsonl`) };
}
const questions = (chat: any) => chat.transcript.turns.map((turn: any) => turn.message.text);
const plain = (value: unknown) => JSON.parse(JSON.stringify(value));

describe('saved chats', () => {
  afterEach(closeHosts);

  it('reopen as they were, and can be searched, renamed, rewound and deleted', async () => {
    const { chat, another, ollama } = await savedChat();
    const host = another();
    const reopened = await host.openChat(chat.id);
    assert.deepEqual(plain(reopened.transcript), plain(chat.transcript));
    reopened.rename('Letters');
    reopened.rewind(chat.transcript.turns[1].id);
    await reopened.send({ text: 'Third question' });
    assert.doesNotMatch(JSON.stringify(ollama.requests.at(-1)), /Second/);
    assert.deepEqual(questions(await host.openChat(chat.id)), ['First question', 'Third question']);
    assert.deepEqual(
      (await host.chats.list('ALPHA third')).map(({ title }) => title),
      ['Letters'],
    );
    assert.deepEqual(await host.chats.list('omega'), []);
    await host.chats.delete(chat.id);
    await assert.rejects(host.openChat(chat.id), /no such chat/);
    await assert.rejects(host.openChat('../x'), /no such chat/);
  });

  it('keep the intact part of a torn file, and add to it without changing a byte', async () => {
    const { host, chat, file } = await savedChat();
    const whole = fs.readFileSync(file, 'utf8');
    const torn = whole.slice(0, whole.lastIndexOf('"call-ended"') + 20);
    fs.writeFileSync(file, torn);
    const reopened = await host.openChat(chat.id);
    const { outcome, states, notices } = digest(reopened.transcript.turns[1]);
    assert.deepEqual([outcome, states, notices], ['interrupted', ['read_file unknown'], ['chat-damaged']]);
    await reopened.send({ text: 'Third question' });
    assert.ok(fs.readFileSync(file, 'utf8').startsWith(torn));
    assert.equal((await host.openChat(chat.id)).transcript.turns[2].outcome, 'answered');
  });

  it('read the same with a BOM and CRLF', async () => {
    const { host, chat, file } = await savedChat();
    fs.writeFileSync(file, `\ufeff${fs.readFileSync(file, 'utf8').replaceAll('\n', '\r\n')}`);
    assert.deepEqual(plain((await host.openChat(chat.id)).transcript), plain(chat.transcript));
  });

  it('open whatever has happened to their bytes, with an end to each turn and call', async () => {
    const { host, chat, file } = await savedChat();
    const whole = fs.readFileSync(file, 'utf8');
    const header = whole.indexOf('\n');
    const damage = fc.tuple(
      fc.integer({ min: header, max: whole.length }),
      fc.nat(200),
      fc.oneof(fc.string(), fc.json(), fc.constant('\nnull\n')),
    );
    const property = fc.asyncProperty(fc.array(damage, { maxLength: 5 }), async (damages) => {
      fs.writeFileSync(
        file,
        damages.reduce((text, [at, cut, put]) => text.slice(0, at) + put + text.slice(at + cut), whole),
      );
      const reopened = await host.openChat(chat.id);
      foldHistory((await readChatFile(file)).events);
      reopened.toMarkdown();
      for (const turn of reopened.transcript.turns)
        assert.ok(turn.outcome && !/waiting|running/.test(digest(turn).states.join()));
    });
    await fc.assert(property, { seed: 8, numRuns: 300 });
  });

  it('of a newer format are listed, refused and left alone', async () => {
    const { host, chat, file } = await savedChat();
    const newer = fs.readFileSync(file, 'utf8').replace('"version":1', '"version":2');
    fs.writeFileSync(file, newer);
    await assert.rejects(host.openChat(chat.id), /newer Pannier/);
    assert.match((await host.chats.list())[0].title, /newer Pannier/);
    assert.equal(fs.readFileSync(file, 'utf8'), newer);
  });

  it('lose nothing when two windows and a terminal write to one', async () => {
    const { chat, another } = await savedChat();
    const writers = [chat, await another().openChat(chat.id), await another().openChat(chat.id)];
    const turns = await Promise.all(writers.map((writer, index) => writer.send({ text: `From ${index}` })));
    assert.equal(turns.filter((turn) => digest(turn).notices.includes('chat-copied')).length, 2);
    for (const [index, { id }] of writers.entries()) {
      assert.deepEqual(questions(await another().openChat(id)), ['First question', 'Second question', `From ${index}`]);
    }
  });

  it('outlast a full disk: the user is told, and all is saved once there is room', async () => {
    const { host, chat, ask } = await savedChat();
    const append = fs.appendFileSync;
    let room = 30;
    const full = mock.method(fs, 'appendFileSync', (file: string, text: string) => {
      append(file, text.slice(0, room));
      room = 0;
      throw new Error('ENOSPC: no space left on device');
    });
    syncBuiltinESMExports();
    const turn = await ask('Third question').finally(() => (full.mock.restore(), syncBuiltinESMExports()));
    assert.deepEqual([turn.answer, turn.notices], ['It is alpha.', ['write-failed']]);
    await ask('Fourth question');
    const { turns } = (await host.openChat(chat.id)).transcript;
    assert.deepEqual(
      turns.map(({ outcome }) => outcome),
      Array(4).fill('answered'),
    );
  });

  it('are not needed for an answer: with a home that cannot be written, the user is told', async () => {
    const blocked = path.join(scratch({ file: '' }), 'file', 'home');
    const { ask } = await scriptedHost(['Fine.'], { options: { home: { data: blocked, cache: blocked } } });
    const turn = await ask('Anything');
    assert.deepEqual([turn.answer, turn.notices], ['Fine.', ['write-failed']]);
  });
});
