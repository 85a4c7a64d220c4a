import assert from 'node:assert/strict';
import fc from 'fast-check';
import { parseEndpoint } from '../../../src/core/ollama/address.ts';
import { chooseModel, chooseWindow } from '../../../src/core/ollama/memory.ts';
import { readModelInfo } from '../../../src/core/ollama/model-info.ts';
import { probeTemplate, type Render } from '../../../src/core/ollama/template-probe.ts';
import { estimateTokens, takeTokens } from '../../../src/core/ollama/tokens.ts';
import { printCalls, printTools, type WrittenFormat } from '../../../src/core/ollama/tool-format.ts';

describe("Ollama's address", () => {
  for (const [written, url] of Object.entries({
    '': 'http://127.0.0.1:11434',
    '0.0.0.0': 'http://127.0.0.1:11434',
    ' "box" ': 'http://box:11434',
    'box:80': 'http://box',
    '11500': 'http://127.0.0.1:11500',
    ':11500': 'http://127.0.0.1:11500',
    '::1': 'http://[::1]:11434',
    '[::]:9': 'http://[::1]:9',
    'HTTPS://Box/team/v1/': 'https://box/team',
  })) {
    it(`reads "${written}"`, () => assert.equal(parseEndpoint(written).url, url));
  }

  it('moves a login into a header, and shows it in no error', () => {
    assert.deepEqual(parseEndpoint('http://me:p%40ss@box:1'), {
      url: 'http://box:1',
      headers: { Authorization: `Basic ${btoa('me:p@ss')}` },
    });
    assert.throws(
      () => parseEndpoint('ftp://me:hunter2@box'),
      (error: Error) => !error.message.includes('hunter2'),
    );
  });
});

describe('token estimates', () => {
  it('take the start that fits, and never half a character', () => {
    const property = fc.property(fc.string({ unit: 'grapheme' }), fc.nat(20), (text, tokens) => {
      const taken = takeTokens(text, tokens);
      assert.ok(text.startsWith(taken) && estimateTokens(taken) <= tokens && taken.isWellFormed());
      assert.equal(takeTokens(text, estimateTokens(text)), text);
    });
    fc.assert(property, { seed: 1 });
  });
});

describe('choices by memory', () => {
  const GIB = 2 ** 30;
  const model_info = {
    'general.architecture': 'q',
    'q.context_length': 40_960,
    'q.block_count': 36,
    'q.attention.head_count_kv': 8,
    'q.attention.key_length': 128,
  };
  const model = (name: string, size: number, capabilities = ['completion', 'tools']) =>
    readModelInfo({ name, size: size * GIB }, { model_info, capabilities });

  it('give a smaller window where the model leaves little room', () => {
    assert.deepEqual([chooseWindow(model('m', 5), 8 * GIB), chooseWindow(model('m', 5), 5.5 * GIB)], [8192, 4096]);
  });

  it('take the largest model with tools that fits', () => {
    const models = [
      model('huge', 40),
      model('good', 5),
      model('tiny', 1),
      model('toolless', 6, ['completion']),
      model('x:cloud', 7),
    ];
    assert.deepEqual([chooseModel(models, 8 * GIB)?.name, chooseModel(models, 0)?.name], ['good', 'tiny']);
  });
});

describe('the template probe', () => {
  interface Habits {
    tools(names: string[]): string;
    call(name: string, args: string): string;
    inUser?: boolean;
    noResults?: boolean;
  }
  const template =
    (habits: Habits): Render =>
    async (messages, tools) =>
      messages
        .filter(({ role }) => role !== 'tool' || !habits.noResults)
        .map(({ role, content, tool_calls: calls = [] }) => {
          const listed =
            tools && role === (habits.inUser ? 'user' : 'system')
              ? habits.tools(tools.map((tool) => tool.function.name))
              : '';
          return `<${role}>${content}${listed}${calls.map((call) => habits.call(call.function.name, JSON.stringify(call.function.arguments))).join('')}</>`;
        })
        .join('');
  const dump: Habits = {
    tools: (names) =>
      `\nUse these:\n${names.map((name) => `{"type": "function", "function": {${name} Probe {object <nil> [] {}}}}`).join('\n')}\nLike {so}.`,
    call: (name, args) => `<c>{"name": "${name}", "parameters": ${args}}</c>`,
  };
  const tool = { name: 't', description: 'd', parameters: {} };

  it("keeps the template's words and call syntax, with JSON in place of the struct dump", async () => {
    const format = (await probeTemplate(template(dump))) as WrittenFormat;
    const json = JSON.stringify({ type: 'function', function: tool });
    assert.equal(printTools(format, [tool, tool]), `Use these:\n${json}\n${json}\nLike {so}.`);
    const call = { name: 't', arguments: { a: [1, 'x,\n y'] } };
    assert.equal(printCalls(format, [call]), '<c>{"name": "t", "parameters": {"a": [1, "x,\\n y"]}}</c>');
    assert.equal(format.toolRole, true);
  });

  it('moves tools that hang on the last user message to the top', async () => {
    const format = (await probeTemplate(template({ ...dump, inUser: true, noResults: true }))) as WrittenFormat;
    assert.match(printTools(format, [tool]), /<tools>[^]*<c>\{"name": "tool_name", "parameters"/);
    assert.equal(format.toolRole, false);
  });

  it('writes the calls itself where the template drops them, and leaves a foreign syntax to Ollama', async () => {
    assert.equal((await probeTemplate(template({ ...dump, call: () => '' }))).kind, 'written');
    assert.equal(
      (await probeTemplate(template({ ...dump, call: (name, args) => `to=${name}|${args}` }))).kind,
      'native',
    );
  });
});
