import assert from 'node:assert/strict';
import { createHook } from 'node:async_hooks';
import type { ServerResponse } from 'node:http';
import path from 'node:path';
import { closeHosts, scriptedHost, toolNames } from '../../support/host.ts';
import { scratch, until } from '../../support/scratch.ts';
import { fixtureEntry } from '../../support/servers/fixture.ts';
import { cleanUp, cleanUpLater } from '../../support/servers/harness.ts';

/**
 * Gives a function that fires the timers which would go off within `ms`. It sees all that are set from now on, those of
 * sockets and signals too, which mocked timers would miss.
 */
function watchTimers() {
  const timers: any[] = [];
  const hook = createHook({ init: (_id, type, _by, timer) => type === 'Timeout' && timers.push(timer) }).enable();
  cleanUpLater(() => hook.disable());
  return function skip(ms: number) {
    for (const timer of timers.filter((one) => one._idleTimeout <= ms)) {
      if (timer._destroyed || timer._repeat) continue;
      timer._onTimeout(...(timer._timerArgs ?? []));
      clearTimeout(timer);
    }
  };
}

/** A turn whose replies the test writes. */
async function heldTurn() {
  const responses: ServerResponse[] = [];
  const rig = await scriptedHost(() => ({ respond: (response) => responses.push(response) }));
  const skip = watchTimers();
  const turn = rig.ask('Tell a story');
  await until(() => responses.length);
  const write = (content: string, done = false) =>
    responses.at(-1)![done ? 'end' : 'write'](`${JSON.stringify({ done, message: { content } })}\n`);
  return { ...rig, turn, write, skip };
}

const listing = (tools: object[], flags = {}) =>
  fixtureEntry({ tools: path.join(scratch({ t: JSON.stringify(tools) }), 't'), ...flags });

describe('a model that is silent', () => {
  afterEach(cleanUp);
  afterEach(closeHosts);

  for (const seconds of [45, 310]) {
    it(`is given ${seconds} s for its first byte, and as long in mid-answer`, async () => {
      const { turn, write, streamed, ollama, skip } = await heldTurn();
      skip(seconds * 1000);
      write('Once upon');
      await until(() => streamed() === 'Once upon');
      skip(seconds * 1000);
      write(' a time.', true);
      assert.deepEqual([(await turn).answer, ollama.requests.length], ['Once upon a time.', 1]);
    });
  }

  it('can still be stopped after 45 s, and shows meanwhile what is waited for', async () => {
    const { turn, chat, ollama, skip } = await heldTurn();
    skip(45_000);
    assert.equal(chat.transcript.turns[0]!.activity?.kind, 'loading');
    chat.stop();
    assert.equal((await turn).outcome, 'stopped');
    await until(() => !ollama.open);
  });

  it('is asked afresh after a quarter of an hour', async () => {
    const { turn, write, ollama, skip } = await heldTurn();
    skip(15 * 60_000);
    await until(() => ollama.requests.length === 2);
    write('At last.', true);
    assert.equal((await turn).answer, 'At last.');
  });
});

describe('a model that reads slowly', () => {
  afterEach(closeHosts);

  it('gets a small request for a greeting beside 41 large tools, with progress before its first byte', async () => {
    const tools = Array.from({ length: 41 }, (_, index) => ({
      name: `tool_${index}`,
      description: `Does job ${index}. `.padEnd(540, 'It says hi to the record and then files it. '),
      inputSchema: { type: 'object' },
    }));
    assert.ok(tools.every((tool) => JSON.stringify(tool).length >= 600));
    let shown: any;
    const { ask, chat, ollama } = await scriptedHost(() => ((shown = chat.transcript.turns[0]!.activity), 'Hello!'), {
      servers: { s: listing(tools) },
      models: [{ name: 'm', loaded: {} }],
    });
    assert.equal((await ask('hi')).answer, 'Hello!');
    assert.equal(ollama.requests.length, 1);
    assert.ok(JSON.stringify(ollama.requests[0]).length < 600);
    assert.ok(shown.kind === 'reading' && shown.tokens < 100);
  });

  it('gets the same start of every request, whichever server connects first and whatever the date', async () => {
    const tool = (name: string) => ({ name, description: `Gets the ${name.slice(4)}.`, inputSchema: {} });
    const servers = { a: listing([tool('get_weather')]), b: listing([tool('get_hotel')]) };
    const chatAfter = async (...order: string[]) => {
      const { ask, host, ollama } = await scriptedHost(() => 'Fine.', { servers });
      await host.config();
      for (const id of order) await host.servers.start(id);
      await ask('Get the weather and the hotel');
      for (const id of order.toReversed()) await host.servers.restart(id);
      await ask('And the weather tomorrow');
      return ollama.requests;
    };
    const [[first, followUp], reversed] = await Promise.all([chatAfter('a', 'b'), chatAfter('b', 'a')]);
    assert.deepEqual(reversed, [first, followUp]);
    assert.ok(['get_weather', 'get_hotel'].every((name) => toolNames(first).includes(name)));
    assert.deepEqual({ ...followUp, messages: followUp.messages.slice(0, first.messages.length) }, first);
    assert.doesNotMatch(JSON.stringify([first.messages, first.tools]), /\d{4}|\d:\d\d/);
  });
});
