import assert from 'node:assert/strict';
import fc from 'fast-check';
import { describeActivity } from '../../../src/protocol/events.ts';

describe('a count of tokens', () => {
  it('is grouped as in English', () => {
    const property = fc.property(fc.nat(), (tokens) =>
      assert.equal(describeActivity({ kind: 'reading', tokens }), `Reading ${tokens.toLocaleString('en')} tokens`),
    );
    fc.assert(property, { seed: 7 });
  });
});
