import assert from 'node:assert/strict';
import path from 'node:path';
import { submit } from '../../../src/core/commands.ts';
import { promptTokens } from '../../../src/core/ollama/model.ts';
import { calling, closeHosts, scriptedHost, toolNames } from '../../support/host.ts';
import { scratch, until } from '../../support/scratch.ts';
import { fixtureEntry, linesOf } from '../../support/servers/fixture.ts';

const SUBJECTS = 'weather invoice recipe flight hotel movie song stock parcel lamp'.split(' ');
const tools = SUBJECTS.flatMap((subject) =>
  ['get', 'list', 'rate', 'share'].map((verb) => ({
    name: `${verb}_${subject}`,
    description: `${verb} a ${subject}. ${'It does so with care. '.repeat(20)}`,
    inputSchema: { type: 'object', properties: { id: { type: 'string' } } },
    annotations: { readOnlyHint: true, openWorldHint: false },
  })),
);
const many = (flags = {}) => fixtureEntry({ tools: path.join(scratch({ t: JSON.stringify(tools) }), 't'), ...flags });

describe('the window and the cache', () => {
  afterEach(closeHosts);

  it('makes each request extend the last, also when a new tool comes in', async () => {
    const dispatched = calling('call_tool', { name: 'get_hotel', arguments: { id: '7' } });
    const { ask, ollama } = await scriptedHost([calling('get_weather'), 'Sunny.', dispatched, 'Booked.'], {
      servers: { s: many() },
    });
    await ask('How is the weather');
    assert.deepEqual((await ask('Is there a hotel')).states, ['get_hotel ok']);
    assert.ok(toolNames(ollama.requests[0]).length < 12);
    assert.match(ollama.requests[2].messages.at(-1).content, /"get_hotel"/);
    for (const [index, next] of ollama.requests.slice(1).entries()) {
      const last = ollama.requests[index];
      assert.deepEqual({ ...next, messages: next.messages.slice(0, last.messages.length) }, last);
    }
  });

  it('lets the model find a tool that it was not offered', async () => {
    const { ask, ollama } = await scriptedHost([calling('find_tools', { query: 'parcel' }), 'Found.'], {
      servers: { s: many() },
    });
    await ask('How is the weather');
    assert.match(ollama.requests[1].messages.at(-1).content, /"name":"get_parcel"/);
  });

  it('sends the same request whichever server starts first, and starts none whose list is cached', async () => {
    const pids = path.join(scratch(), 'pids');
    const { ask, host, another, ollama } = await scriptedHost(() => 'Fine.', {
      servers: { a: many({ delay: 100, pids }), b: fixtureEntry({ pids }) },
    });
    await ask('How is the weather and echo it');
    await host.dispose();
    await another().newChat().send({ text: 'How is the weather and echo it' });
    assert.deepEqual(ollama.requests[1], ollama.requests[0]);
    assert.equal(linesOf(pids).length, 2);
  });

  it('reads ahead the very request that the draft will make, and again after the answer', async () => {
    const { ask, chat, host, ollama } = await scriptedHost(['Sunny.'], { servers: { s: many() } });
    await host.config();
    await host.servers.startAll();
    assert.equal(ollama.warmups.length, 0);
    chat.warm('How is the weather');
    await until(() => ollama.warmups.length);
    await ask('How is the weather');
    const { messages, tools, options } = ollama.requests[0];
    assert.deepEqual([ollama.warmups[0].messages, ollama.warmups[0].tools], [messages, tools]);
    assert.deepEqual(ollama.warmups[0].options, { ...options, num_predict: 1 });
  });

  it('fits long instructions and many tools in a small window, and keeps the question', async () => {
    const files = { 'AGENTS.md': 'Always be kind to the reader. '.repeat(2000) };
    const { ask, ollama } = await scriptedHost(['Fine.'], {
      files,
      servers: { s: many() },
      settings: { window: 4096 },
    });
    assert.deepEqual((await ask('How is the weather')).notices, ['left-out']);
    assert.ok(promptTokens(ollama.requests[0]) <= 3072);
    assert.match(ollama.requests[0].messages.at(-1).content, /^How is the weather/);
  });

  it('pages a large result, and keeps it whole in the chat', async () => {
    const more = calling('call_tool', { name: 'read_more', arguments: { id: 'call00001', offset: 199_990 } });
    const { ask, ollama } = await scriptedHost([calling('big'), more, 'Read.'], { servers: { s: fixtureEntry() } });
    const turn = await ask('Use big');
    assert.deepEqual([turn.calls[0].output?.text.length, turn.notices], [200_000, ['left-out']]);
    assert.match(
      ollama.requests[1].messages.at(-1).content,
      /call read_more with id "call00001"[^]*"name":"read_more"/,
    );
    assert.match(turn.calls[1].output!.text, /^[^]{10}\n\[That is the end/);
    for (const request of ollama.requests)
      assert.ok(promptTokens(request) < 8192 && /^Use big/.test(request.messages[1].content));
  });

  it('refuses a message that cannot fit before sending it, and goes on afterwards', async () => {
    const { ask, ollama } = await scriptedHost(() => 'Fine.');
    await ask('My word is ZEBRA');
    assert.equal((await ask('many words here '.repeat(5000))).problem?.code, 'window-full');
    assert.equal(ollama.requests.length, 1);
    assert.equal((await ask('A short question then')).answer, 'Fine.');
    assert.match(JSON.stringify(ollama.requests[1]), /ZEBRA/);
  });

  it("learns the real window from Ollama's error, and shrinks", async () => {
    const error = JSON.stringify({ error: { type: 'exceed_context_size_error', n_prompt_tokens: 4000, n_ctx: 2048 } });
    const script = (request: any) => (promptTokens(request) > 2048 ? { status: 400, error } : 'Fits.');
    const { chat, ollama } = await scriptedHost(script);
    const turn = await chat.send({ text: 'Summarise', attachments: [{ label: 'long', text: 'word '.repeat(9000) }] });
    assert.deepEqual([turn.outcome, turn.stats?.window], ['answered', 2048]);
    assert.equal(new Set(ollama.requests.map(({ options }) => options.num_ctx)).size, 1);
  });

  it('is not held to a smaller window for good by one overflow', async () => {
    const { ask } = await scriptedHost([
      { status: 400, error: 'the input length exceeds the context length' },
      'Fine.',
    ]);
    await ask('Anything');
    assert.equal((await ask('Anything else')).answer, 'Fine.');
  });

  it('answers after a call whose arguments are larger than the window', async () => {
    const write = calling('edit_file', { path: 'big.csv', new_text: '12,345,678\n'.repeat(1000) });
    const { ask } = await scriptedHost([write, 'Written.']);
    assert.equal((await ask('Create big.csv', { approve: async () => 'once' })).answer, 'Written.');
  });

  it('stops showing the tools of a server that is gone', async () => {
    const { ask, host, ollama } = await scriptedHost(() => 'Fine.', { servers: { s: many() } });
    await ask('How is the weather');
    await host.servers.setEnabled('s', false);
    await ask('And now');
    assert.deepEqual(
      ollama.requests.map((request) => toolNames(request).includes('get_weather')),
      [true, false],
    );
  });

  const huge = { model_info: { 'general.architecture': 'x', 'x.context_length': 1_048_576 } };
  for (const [source, model] of Object.entries({
    'the Modelfile sets': { show: { ...huge, parameters: 'num_ctx    16384' } },
    'the model is loaded with': { show: huge, loaded: { context_length: 16_384 } },
  })) {
    it(`keeps the window that ${source}`, async () => {
      const { ask, ollama } = await scriptedHost(['Fine.'], { models: [{ name: 'm', ...model }] });
      await ask('Anything');
      assert.equal(ollama.requests[0].options.num_ctx, 16_384);
    });
  }

  it('summarises rarely, in batches, and keeps the whole chat for the user', async () => {
    const script = ({ messages }: any) =>
      /^Summarise this chat/.test(messages.at(-1).content) ? 'THE GIST' : `An answer. ${Math.random()} `.repeat(8);
    const { ask, chat, events, ollama } = await scriptedHost(script, { settings: { window: 4096 } });
    for (let turn = 0; turn < 40; turn++) await ask(`Question ${turn}`);
    const summaries = events.filter(({ type }) => type === 'summarised').length;
    assert.ok(summaries >= 1 && summaries <= 5, `${summaries} summaries`);
    assert.match(ollama.requests.at(-1).messages[0].content, /THE GIST/);
    assert.equal(chat.transcript.turns.length, 40);
  });

  it('compacts on request', async () => {
    const { ask, host, chat, ollama } = await scriptedHost(['First answer.', 'THE GIST', 'Second answer.']);
    await ask('First question');
    await submit(host, chat, { text: '/compact' });
    await ask('Second question');
    assert.doesNotMatch(JSON.stringify(ollama.requests[2]), /First/);
    assert.match(ollama.requests[2].messages[0].content, /THE GIST/);
  });
});
