import assert from 'node:assert/strict';
import { Ollama } from 'ollama';
import { ToolSelector } from '../../src/core/tools/selection/selector.ts';
import { scratch, until } from '../support/scratch.ts';
import { offered, TOOLS } from '../unit/selection/tools.ts';

const { PANNIER_TEST_OLLAMA } = process.env;

describe('tool selection, with a real embedding model', function () {
  this.timeout(150_000);

  it('reaches a tool that shares no word with the question', async function () {
    const ollama = new Ollama({ host: PANNIER_TEST_OLLAMA });
    const installed = PANNIER_TEST_OLLAMA ? (await ollama.list()).models : [];
    const model = installed.find(({ name }) => name.startsWith('all-minilm'))?.name;
    if (!model) {
      console.warn('SKIPPED: selection by meaning needs PANNIER_TEST_OLLAMA, with all-minilm installed.');
      return this.skip();
    }
    const question = 'Drizzle or hail in Bergen?';
    assert.ok(!(await offered(new ToolSelector(TOOLS), question)).includes('get_forecast'));
    const embed = async (input: string[]) => (await ollama.embed({ model, input })).embeddings;
    const selector = new ToolSelector(TOOLS, { model, embed, cacheFolder: scratch() });
    await until(async () => (await offered(selector, question))[0] === 'get_forecast', 120_000);
  });
});
