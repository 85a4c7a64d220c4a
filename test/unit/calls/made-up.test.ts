import assert from 'node:assert/strict';
import fc from 'fast-check';
import { madeUpIn } from '../../../src/core/tools/calls/made-up.ts';
import { errorIn, isEmpty } from '../../../src/core/tools/calls/results.ts';

const requiring = (value: object = {}) => ({ type: 'object', properties: { value }, required: ['value'] });

describe('made-up values', () => {
  for (const [value, chat, madeUp] of [
    ['New York, NY', 'find a shop', true],
    ['Not specified', 'book the room', true],
    [10, 'how long did whales evolve?', true],
    ['Los Angeles', 'the weather in la?', false],
    ['London', 'the weather in londres', false],
    ['Moscow', 'погода в москве', false],
    ['Cologne', 'what is the weather in köln?', false],
    [5, 'suma cinco y siete', false],
    [60, 'a timer for an hour', false],
    ['Lisbon', 'pick the city', false],
    ['AAPL', 'price of apple', false],
    [12, 'get twelve eggs', false],
    [1, 'the first page', false],
  ] as const) {
    it(`${madeUp ? 'doubts' : 'believes'} ${value} for "${chat}"`, () =>
      assert.deepEqual(madeUpIn({ value }, requiring(), chat), madeUp ? ['value'] : []));
  }

  it('believes an optional value, a listed one, and whatever the chat has', () => {
    assert.deepEqual(madeUpIn({ other: 'Paris' }, requiring(), 'go'), []);
    assert.deepEqual(madeUpIn({ value: 'Music' }, requiring({ enum: ['Music'] }), 'a concert'), []);
    const values = fc.oneof(fc.integer(), fc.string(), fc.stringMatching(/^[A-Z][a-z]{2,9}( [A-Z][a-z]{1,9})?$/));
    const believed = (value, around) => !madeUpIn({ value }, requiring(), `${around} ${value}`.toLowerCase()).length;
    fc.assert(fc.property(values, fc.string(), believed), { seed: 1 });
  });
});

describe('a result', () => {
  it('is empty in the usual ways of saying so', () => {
    for (const text of ['', '[]', '{"entities": [], "relations": []}', '{"total": 0, "items": []}', 'No matches found'])
      assert.ok(isEmpty(text), text);
    for (const text of ['0', '[0]', '{"count": 3}', '{"a": [], "b": [1]}', 'No, it has results'])
      assert.ok(!isEmpty(text), text);
  });

  it('is an error when it is marked or opens as one', () => {
    assert.equal(errorIn({ text: 'Database error: no such table' }), 'Database error: no such table');
    assert.equal(errorIn({ text: 'Gone', isError: true }), 'Gone');
    assert.equal(errorIn({ text: 'The log has one error' }), undefined);
  });
});
