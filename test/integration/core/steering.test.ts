import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { plainFormat } from '../../../src/core/ollama/tool-format.ts';
import { allow, closeHosts, scriptedHost } from '../../support/host.ts';
import type { Reply } from '../../support/scripted-ollama.ts';
import { fixtureEntry } from '../../support/servers/fixture.ts';

const written = (...calls: [string, object][]) =>
  `<tool_call>${JSON.stringify(calls.map(([name, args]) => ({ name, arguments: args })))}</tool_call>`;
const REFUSAL = 'The query cannot be answered with the provided tools.';

async function callOnlyHost(script: Reply[], servers = {}) {
  const rig = await scriptedHost(script, { servers });
  const { model } = await rig.host.models.open(undefined, 'never', new AbortController().signal);
  model.format = { ...plainFormat(), callsOnly: true };
  return rig;
}

describe('a model that can only write calls', () => {
  afterEach(closeHosts);

  it('is asked for the answer right after its call, whose made-up parts are dropped', async () => {
    const { ask, ollama } = await callOnlyHost([
      written(['read_file', { path: '/home/user/a.txt', mood: 'x' }]),
      'Alpha.',
    ]);
    const turn = await ask('What does a.txt say?');
    assert.deepEqual(
      [turn.calls[0].call.arguments, turn.calls[0].call.repairs?.length, turn.answer],
      [{ path: 'a.txt' }, 2, 'Alpha.'],
    );
    assert.deepEqual(ollama.requests[1].messages.slice(0, 2), ollama.requests[0].messages);
  });

  it('keeps a path that the user typed', async () => {
    const { ask } = await callOnlyHost([written(['read_file', { path: '/elsewhere/a.txt' }]), REFUSAL, 'I cannot.']);
    assert.deepEqual((await ask('Is /elsewhere/a.txt like a.txt?')).states, ['read_file error']);
  });

  it('gets the named file read when it refuses, and the refusal is never shown', async () => {
    const { ask, streamed } = await callOnlyHost([REFUSAL, 'Alpha.']);
    assert.deepEqual([(await ask('What does a.txt say?')).states, streamed()], [['read_file ok'], 'Alpha.']);
  });

  it('answers from what it knows when no tool fits', async () => {
    const { ask, ollama } = await callOnlyHost([written(), 'A runtime.']);
    const turn = await ask('What is node.js?');
    assert.deepEqual([turn.states, turn.answer], [[], 'A runtime.']);
    assert.doesNotMatch(ollama.requests[1].messages[0].content, /read_file/);
  });

  it('makes no call whose every argument is a guess', async () => {
    const { ask } = await callOnlyHost([written(['slow', { ms: 5, progressEvery: 9 }]), 'Very.'], {
      s: fixtureEntry(),
    });
    assert.deepEqual((await ask('How slow is a snail?')).states, []);
  });

  it('creates a file although it made up the old text', async () => {
    const { ask, folder } = await callOnlyHost([
      written(['edit_file', { path: 'b.txt', old_text: 'x', new_text: 'beta' }]),
      'Done.',
    ]);
    await ask('Create b.txt with beta', allow);
    assert.equal(readFileSync(path.join(folder, 'b.txt'), 'utf8'), 'beta');
  });

  it('gets no second guess after a failed write', async () => {
    const { ask } = await callOnlyHost([written(['edit_file', { path: 'a.txt', new_text: 'b.txt' }]), 'That failed.']);
    const turn = await ask('Rename a.txt to b.txt', allow);
    assert.deepEqual([turn.states, turn.answer], [['edit_file error'], 'That failed.']);
  });

  it('runs at once the calls of stages that only repeat the first', async () => {
    const script = [written(['echo', { text: 'ping' }], ['echo', { text: 'pong' }]), 'Done.'];
    const { ask } = await callOnlyHost(script, { s: fixtureEntry() });
    const turn = await ask('Use echo on ping, then on pong', allow);
    assert.deepEqual([turn.states, turn.answer], [['echo ok', 'echo ok'], 'Done.']);
  });

  it('writes the call of each stage only once it has the result before it', async () => {
    const script = [
      written(['echo', { text: 'ping' }], ['count', { label: 'guess' }]),
      written(['count', { label: 'ping' }]),
      'Done.',
    ];
    const { ask, ollama } = await callOnlyHost(script, { s: fixtureEntry() });
    const turn = await ask('Use echo on ping, then count it', allow);
    assert.deepEqual(
      turn.calls.map(({ call }) => call.arguments),
      [{ text: 'ping' }, { label: 'ping' }],
    );
    assert.equal(ollama.requests[1].messages.at(-1).content, 'Take ping and count it');
  });
});
