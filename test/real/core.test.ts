import assert from 'node:assert/strict';
import path from 'node:path';
import { makeHost, npmServer } from '../../bench/rig.ts';
import { submit } from '../../src/core/commands.ts';
import { digest } from '../support/host.ts';
import { scratch } from '../support/scratch.ts';

describe('the core on real weights', function () {
  this.timeout(300_000);
  const { PANNIER_TEST_OLLAMA: ollamaUrl, PANNIER_TEST_MODEL: model } = process.env;
  const outside = scratch({ 'plan.txt': 'We sail to Texel on Friday.' });
  const host = makeHost(
    scratch({ 'notes.txt': 'We cycle from Ghent to Bruges on 14 May. The budget is 320 euros. Bring rain gear.' }),
    {
      sample: { command: process.execPath, args: [path.resolve('examples/sample-server.mjs')] },
      files: npmServer('filesystem', outside),
    },
    { ollamaUrl, model, temperature: 0 },
  );

  before(function () {
    if (ollamaUrl) return;
    console.warn('SKIPPED: the core on real weights needs PANNIER_TEST_OLLAMA and PANNIER_TEST_MODEL.');
    this.skip();
  });
  after(() => host.dispose());

  it('chains two calls', async () => {
    const turn = digest(await host.newChat([]).send({ text: 'If I multiply 6 by 5 and then add 10, what do I get?' }));
    assert.deepEqual(turn.states, ['multiply_numbers ok', 'add_numbers ok']);
    assert.match(turn.answer, /\b40\b/);
  });

  it('reads a file that only the filesystem server can reach', async () => {
    const turn = digest(
      await host
        .newChat([])
        .send({ text: `Use read_text_file on ${path.join(outside, 'plan.txt')}. Where do we sail?` }),
    );
    assert.deepEqual(turn.states, ['read_text_file ok']);
    assert.match(turn.answer, /Texel/);
  });

  it('summarises a file as data', async () => {
    const result: any = await submit(host, host.newChat([]), { text: '/readfile notes.txt' });
    assert.match(result.turn.data.summary, /Ghent|Bruges/);
    assert.ok(result.turn.data.keyPoints.length <= 3);
  });
});
