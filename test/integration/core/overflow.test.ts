import assert from 'node:assert/strict';
import { promptTokens } from '../../../src/core/ollama/model.ts';
import { calling, closeHosts, digest, scriptedHost } from '../../support/host.ts';
import type { Reply } from '../../support/scripted-ollama.ts';
import { fixtureEntry } from '../../support/servers/fixture.ts';

const words = (count: number) => 'word '.repeat(count);
const tooLong = (tokens: number, window: number): Reply => ({
  status: 400,
  error: JSON.stringify({ error: { type: 'exceed_context_size_error', n_prompt_tokens: tokens, n_ctx: window } }),
});

/** Like Ollama, drops half of a prompt that overflows and says nothing, unless the request forbids that. */
function halving(tokensPerWord: number) {
  return (request: any): Reply => {
    const tokens = Math.ceil(JSON.stringify(request.messages).split(' ').length * tokensPerWord);
    const window = request.options.num_ctx;
    if (tokens <= window) return { content: 'Saw it all.', done: { prompt_eval_count: tokens } };
    if (request.truncate === false) return tooLong(tokens, window);
    return { content: 'Saw half.', done: { prompt_eval_count: window / 2 + 2 } };
  };
}

describe('a prompt that would overflow', () => {
  afterEach(closeHosts);
  const settings = { window: 8192 };

  it('is refused unsent when it is a message of 8,300 tokens in a window of 8,192', async () => {
    const { ask, ollama } = await scriptedHost(halving(1), { settings });
    assert.deepEqual([(await ask(words(8300))).problem?.code, ollama.requests], ['window-full', []]);
  });

  it('is cut, and the user told, when those tokens are an attachment', async () => {
    const { chat, ollama } = await scriptedHost(halving(1), { settings });
    const turn = digest(await chat.send({ text: 'Summarise', attachments: [{ label: 'long', text: words(8300) }] }));
    assert.deepEqual([turn.answer, turn.notices, ollama.requests.length], ['Saw it all.', ['left-out'], 1]);
  });

  it('is not halved in silence when only the model counts 8,300 tokens', async () => {
    const { ask, ollama } = await scriptedHost(halving(8300 / 2000), { settings });
    const turn = await ask(words(2000));
    assert.deepEqual([turn.problem?.code, turn.answer, ollama.requests.length], ['window-full', '', 1]);
  });

  it('keeps the question beside a 200 KB result, when Ollama says that it found none', async () => {
    const script = (request: any): Reply => {
      if (request.messages.at(-1).role === 'user') return calling('big');
      return promptTokens(request) > 2000 ? { status: 500, error: 'no user query found in messages' } : 'Read.';
    };
    const { ask, ollama } = await scriptedHost(script, { settings, servers: { s: fixtureEntry() } });
    assert.equal((await ask('Use big')).answer, 'Read.');
    assert.ok(ollama.requests.length > 2);
    for (const { messages } of ollama.requests) assert.match(messages[1].content, /^Use big/);
  });

  it('shrinks to the 16,384 that a model is loaded with, though it claims 262,144', async () => {
    const show = { model_info: { 'general.architecture': 'x', 'x.context_length': 262_144 } };
    const script = (request: any) =>
      promptTokens(request) > 16_384 ? tooLong(promptTokens(request), 16_384) : 'Fits.';
    const { chat, ollama } = await scriptedHost(script, {
      settings: { window: 262_144 },
      models: [{ name: 'm', show, loaded: { context_length: 16_384 } }],
    });
    const turn = digest(await chat.send({ text: 'Summarise', attachments: [{ label: 'long', text: words(40_000) }] }));
    assert.deepEqual([turn.answer, turn.stats?.window, ollama.requests.length], ['Fits.', 16_384, 2]);
  });
});
