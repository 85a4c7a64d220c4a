import assert from 'node:assert/strict';
import { isDeepStrictEqual } from 'node:util';
import fc from 'fast-check';
import { promptTokens } from '../../../src/core/ollama/model.ts';
import { plainFormat } from '../../../src/core/ollama/tool-format.ts';
import { fitEntries, lastMessages } from '../../../src/core/prompt/fit.ts';
import type { Entry } from '../../../src/core/prompt/history.ts';

const words = (most: number) => fc.nat(most).map((count) => 'word '.repeat(count));
const turn = fc.record({
  attached: fc.array(words(5000), { maxLength: 2 }),
  steps: fc.array(fc.array(words(5000), { minLength: 1, maxLength: 3 }), { maxLength: 4 }),
  answer: words(200),
});
const chat = fc.array(turn, { minLength: 1, maxLength: 8 }).map((turns) =>
  turns.flatMap(({ attached, steps, answer }, index): Entry[] => {
    const base = { turn: `${index}`, tools: [] };
    const step = (text: string, results: string[]): Entry => {
      const calls = results.map((result, at) => ({
        call: { id: `c${at}`, name: 'tool', arguments: {} },
        output: { text: result },
      }));
      return { ...base, kind: 'step', question: 'The question', text, thinking: '', calls };
    };
    const message = { text: `Question ${index}`, attachments: attached.map((text) => ({ label: 'file', text })) };
    return [
      { ...base, kind: 'user', message, ids: ['a', 'b'] },
      ...steps.map((results) => step('', results)),
      step(answer, []),
    ];
  }),
);
const native = { format: { kind: 'native', templated: false } as const, vision: false, head: new Set<string>() };
const style = fc.constantFrom(native, { ...native, format: plainFormat() }, { ...native, format: undefined });
const options = { seed: 3, numRuns: 100 };

describe('fitting a chat into the window', () => {
  it('always fits, keeps the question, and changes nothing', () => {
    const property = fc.property(chat, style, fc.integer({ min: 600, max: 20_000 }), (entries, chosen, room) => {
      const before = structuredClone(entries);
      const fitted = fitEntries(entries, chosen, room);
      assert.ok(fitted.fits && promptTokens(fitted) <= room);
      assert.ok(fitted.messages.some(({ content }) => content.endsWith(`Question ${entries.at(-1)!.turn}`)));
      assert.deepEqual(entries, before);
    });
    fc.assert(property, options);
  });

  it('never parts a call from its result', () => {
    const property = fc.property(
      chat,
      fc.integer({ min: 600, max: 9000 }),
      fc.integer({ min: 1, max: 30 }),
      (entries, room, count) => {
        const { messages } = fitEntries(lastMessages(entries, count), native, room);
        assert.equal(messages[0].role, 'user');
        assert.deepEqual(
          messages.flatMap(({ tool_call_id: id }) => id ?? []),
          messages.flatMap(({ tool_calls: calls = [] }) => calls.map(({ id }) => id)),
        );
      },
    );
    fc.assert(property, options);
  });

  it('extends the request before, unless that would overflow', () => {
    const property = fc.property(chat, fc.integer({ min: 600, max: 20_000 }), (entries, room) => {
      const [before, after] = [entries.slice(0, -1), entries].map((some) => fitEntries(some, native, room).messages);
      const extended = [...before, after.at(-1)!];
      assert.ok(isDeepStrictEqual(after, extended) || promptTokens({ messages: extended }) > room);
    });
    fc.assert(property, options);
  });
});
