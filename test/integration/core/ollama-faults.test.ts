import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { closeHosts, scriptedHost } from '../../support/host.ts';
import type { Reply } from '../../support/scripted-ollama.ts';

const PARSE_ERROR = `error parsing tool call: raw='{"path":"a.txt"}]', err=invalid character ']'`;
const html = (status: number): Reply => ({
  respond: (response) => response.writeHead(status, { 'content-type': 'text/html' }).end('<h1>Proxy</h1>'),
});
const TORN: Reply = {
  respond: (response) => response.write('{"message":{"content":"Ha"}}\n{"mess', () => response.destroy()),
};

describe("Ollama's faults", () => {
  afterEach(closeHosts);

  for (const [name, fault] of Object.entries<Reply>({
    'a parse error as HTTP 500': { status: 500, error: PARSE_ERROR },
    'a parse error within the stream': { content: 'Let me', error: PARSE_ERROR },
    'an XML error': { error: 'XML syntax error on line 3: expected element name after <' },
    'a stream that ends in mid-line': TORN,
    'a 503': { status: 503, error: 'server busy' },
    'a stall': { hang: true },
  })) {
    it(`gets over ${name}`, async () => {
      const { ask } = await scriptedHost([fault, 'Fine.'], { options: { patienceMs: 1000 } });
      const turn = await ask('Anything');
      assert.deepEqual([turn.outcome, turn.parts.length, turn.answer], ['answered', 1, 'Fine.']);
    });
  }

  for (const [code, fault] of [
    ['call-unreadable', { status: 500, error: PARSE_ERROR }],
    ['ollama-cut-off', TORN],
    ['ollama-busy', html(502)],
    ['ollama-address', html(200)],
    ['ollama-unauthorised', html(401)],
    [
      'template-broken',
      { status: 500, error: 'template: :108:130: executing "" at <index $prop.Type 0>: slice index out of range' },
    ],
    ['model-hung', { hang: true }],
  ] as [string, Reply][]) {
    it(`gives up with ${code} after a few tries`, async () => {
      const { ask, ollama } = await scriptedHost(() => fault, { options: { patienceMs: 300 } });
      const { problem } = await ask('Anything');
      assert.equal(problem?.code, code);
      assert.doesNotMatch(problem.message, /</);
      assert.ok(ollama.requests.length <= 3);
    });
  }

  for (const [version, unloads] of [
    ['0.24.0', 1],
    ['0.33.0', 0],
  ] as const) {
    it(`unloads the model ${unloads} times after a parse error on ${version}`, async () => {
      const { ask, ollama } = await scriptedHost([{ error: PARSE_ERROR }, 'Fine.'], { version });
      await ask('Anything');
      assert.equal(ollama.unloads.length, unloads);
    });
  }

  it('does without the global fetch, whose requests die at 300 s', async () => {
    const real = globalThis.fetch;
    globalThis.fetch = () => Promise.reject(new Error('used'));
    try {
      const { ask } = await scriptedHost(['Fine.']);
      assert.equal((await ask('Anything')).answer, 'Fine.');
    } finally {
      globalThis.fetch = real;
    }
  });

  it('waits 310 s for the headers, and as long in mid-body', async function () {
    if (!process.env.PANNIER_SLOW_TESTS) {
      console.warn('SKIPPED: the 310 s wait runs with PANNIER_SLOW_TESTS=1.');
      this.skip();
    }
    this.timeout(400_000);
    const late: Reply = {
      respond: async (response) => response.end(await sleep(310_000, '{"done":true,"message":{"content":"Late."}}\n')),
    };
    const hosts = await Promise.all([scriptedHost([late]), scriptedHost([{ content: 'Late.', delayMs: 310_000 }])]);
    for (const { answer } of await Promise.all(hosts.map(({ ask }) => ask('Anything')))) assert.equal(answer, 'Late.');
  });

  it('names the remedy when Ollama is away, has no model, or lacks the chosen one', async () => {
    const away = await scriptedHost([]);
    await away.ollama.close();
    assert.match((await away.ask('Anything')).problem!.remedy, /ollama serve/);
    assert.match((await (await scriptedHost([], { models: [] })).ask('Anything')).problem!.remedy, /ollama pull qwen3/);
    assert.match(
      (await (await scriptedHost([], { settings: { model: 'gone' } })).ask('Anything')).problem!.remedy,
      /ollama pull gone/,
    );
  });
});
