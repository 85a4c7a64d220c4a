import assert from 'node:assert/strict';
import fc from 'fast-check';
import { repairArguments } from '../../../src/core/tools/calls/arguments.ts';

const text = { type: 'string' };
const object = (properties, required = [], more = {}) => ({ type: 'object', properties, required, ...more });
const search = object(
  {
    q: text,
    limit: { type: 'integer', maximum: 5 },
    tags: { type: 'array', items: text },
    ids: { type: 'array', items: { type: 'integer' } },
    dryRun: { type: 'boolean' },
    sort: { enum: ['best_match', 'created', '-updated'] },
    filter: { anyOf: [{ $ref: '#/$defs/Filter' }, { type: 'null' }] },
    archived: { type: 'boolean', default: 'any' },
    cursor: { type: 'string', format: 'uuid' },
    content: text,
  },
  ['q'],
  { $defs: { Filter: object({ depth: { type: 'number' }, next: { $ref: '#/$defs/Filter' } }) } },
);

function errorOf(args, schema = search) {
  const result = repairArguments(args, schema);
  assert.equal(result.ok, false, JSON.stringify(result));
  return result.error;
}

describe('repairing arguments', () => {
  const repairs = [
    ['{"q":"x"}', {}],
    [JSON.stringify('{"q":"x"}'), {}],
    ['x', {}],
    [[{ q: 'x' }], {}],
    [
      { q: '007', limit: '3', tags: '["a"]' },
      { q: '007', limit: 3, tags: ['a'] },
    ],
    [{ q: 42 }, { q: '42' }],
    [{ q: true }, { q: 'true' }],
    [{ q: ['x'] }, {}],
    [{ q: 'x', content: { a: 1 } }, { content: '{"a":1}' }],
    [{ q: 'x', dryRun: 'False' }, { dryRun: false }],
    [
      { q: 'x', tags: 'a', ids: '7' },
      { tags: ['a'], ids: [7] },
    ],
    [
      { q: 'x', tags: "['a', 2]", ids: '1, 2' },
      { tags: ['a', '2'], ids: [1, 2] },
    ],
    [{ q: 'x', limit: null, tags: '', sort: 'None', cursor: '' }, {}],
    [{ q: 'x', archived: 'any', dryRun: 'dontcare' }, {}],
    [{ Q: 'x', dry_run: true }, { dryRun: true }],
    [{ q: 'x', sort: 'Best Match' }, { sort: 'best_match' }],
    [{ arguments: { q: 'x' } }, {}],
    [{ name: 'search', parameters: '{"q":"x"}' }, {}],
    [{ type: 'object', properties: { q: { type: 'string', value: 'x' } } }, {}],
    [{ request: { q: 'x' } }, {}],
    [{ query: 'x' }, {}],
    [{ q: 'x', filter: '{"next":{"depth":"2"}}' }, { filter: { next: { depth: 2 } } }],
  ];
  for (const [given, expected] of repairs) {
    it(`mends ${JSON.stringify(given)}`, () => {
      const before = structuredClone(given);
      const result = repairArguments(given, search);
      assert.deepEqual(result.arguments ?? result, { q: 'x', ...expected });
      assert.ok(result.repairs.length > 0);
      assert.deepEqual(given, before);
    });
  }

  it('says what it mended', () => {
    assert.deepEqual(repairArguments({ query: 'x', limit: '3' }, search).repairs, [
      'q: renamed from query',
      'limit: string to integer',
    ]);
  });

  it('touches nothing that is valid', () => {
    const args = { q: '{"a":1}', content: '', filter: null, tags: ['null', '3'], cursor: 'abc', extra: 1 };
    assert.deepEqual(repairArguments(args, search), { ok: true, arguments: args, repairs: [] });
    assert.deepEqual(repairArguments(undefined, object({})), { ok: true, arguments: {}, repairs: [] });
  });

  const guesses = [
    { q: 'x', limit: 9 },
    { q: 'x', limit: '2.5' },
    { q: 'x', limit: '3 or 4' },
    { q: 'x', ids: ['12345678901234567890'] },
    { q: 'x', ids: '1,000' },
    { q: 'x', tags: 'a, b' },
    { q: 'x', tags: '["a"' },
    { q: 'x', sort: 'updated' },
    { q: 'x', dryRun: 'maybe' },
    { q: 'x', content: ['one', 'two'] },
    { q: 3.1 },
    { q: 2 ** 60 },
    { q: null },
    { q: ['a', 'b'] },
    { q: { type: 'string', description: 'x' } },
    { exclude: 'x' },
    { tag: 'x' },
    { max_limit: 'x' },
    { a: 'x', b: 'y' },
    '{"q":"x',
  ];
  for (const given of guesses) it(`does not guess at ${JSON.stringify(given)}`, () => void errorOf(given));

  it('does not take a key for its opposite', () => {
    errorOf({ old_name: 'a' }, object({ new_name: text }, ['new_name']));
    errorOf({ user_name: 'a' }, object({ user_id: text }, ['user_id']));
    errorOf({ include: 'a' }, object({ exclude: text }, ['exclude']));
    errorOf({ delete_ids: 'a' }, object({ keep_ids: text }, ['keep_ids']));
  });

  it('takes a value for a oneOf whose branches differ only in format', () => {
    const oneOf = [{ ...text, format: 'date' }, { $ref: '#/$defs/Moment' }];
    const schema = object({ due: { oneOf } }, [], { $defs: { Moment: { ...text, format: 'date-time' } } });
    const args = { due: '2030-01-31' };
    assert.deepEqual(repairArguments(args, schema), { ok: true, arguments: args, repairs: [] });
    errorOf({ due: {} }, schema);
    errorOf({ n: 1 }, object({ n: { oneOf: [{ type: 'integer' }, { type: 'number' }] } }));
  });

  it('fills in the default of a required parameter', () => {
    const schema = object({ namespace: { ...text, default: 'default' } }, ['namespace']);
    assert.deepEqual(repairArguments({}, schema).arguments, { namespace: 'default' });
    errorOf({ a: 'prod', b: 1 }, schema);
  });

  it('gives a short error that names the fault and the parameters', () => {
    const schema = object({ q: text, n: { type: 'integer' }, by: { enum: ['a', 'b'] } }, ['q'], {
      additionalProperties: false,
    });
    const usage = ' Parameters: q (string, required), n (integer), by (string).';
    assert.equal(errorOf({ n: 'many' }, schema), `"q" is missing. "n" must be integer, not string.${usage}`);
    assert.equal(errorOf({ q: '', force: true }, schema), `"force" is not a parameter.${usage}`);
    assert.equal(errorOf({ q: '', by: 'c' }, schema), `"by": must be one of ["a","b"].${usage}`);
    assert.ok(errorOf({ q: 'x', ids: Array(500).fill('x'.repeat(500)) }).length < 600);
  });

  it('still validates under a sloppy schema', () => {
    const schema = {
      type: 'dict',
      properties: {
        a: { type: 'float', required: true },
        b: { $ref: '#/missing' },
        c: { type: 'any', pattern: '(' },
        d: { type: 'string', nullable: true, enum: 'x' },
        id: { type: ['string', 'integer'] },
      },
    };
    const args = { b: 1, c: 'x', d: null, id: 3 };
    assert.deepEqual(repairArguments({ a: '1.5', ...args }, schema).arguments, { a: 1.5, ...args });
    errorOf({ a: 'x' }, schema);
  });

  it('leaves to the server a pattern or a reference that would never finish', () => {
    const args = { q: `${'a'.repeat(60)}!` };
    assert.deepEqual(repairArguments(args, object({ q: { pattern: '^(a+)+$' } })).arguments, args);
    assert.match(errorOf({}, { $ref: '#', required: ['q'] }), /"q" is missing/);
    assert.match(errorOf(args, object({ q: { pattern: '^a+$' } })), /pattern/);
  });

  it('keeps prototype keys as plain data', () => {
    const result = repairArguments('{"q":"x","__proto__":{"polluted":1},"constructor":1}', search);
    assert.deepEqual(Object.keys(result.arguments), ['q', '__proto__', 'constructor']);
    assert.equal(result.arguments.polluted, undefined);
    errorOf({}, object({ toString: text }, ['toString']));
  });

  it('refuses arguments nested past the limit', () => {
    assert.match(errorOf({ q: JSON.parse('['.repeat(5000) + ']'.repeat(5000)) }), /nested more than 64/);
  });

  it('never throws, and finds nothing more to mend in its own result', () => {
    const key = fc.constantFrom('q', 'Q', 'limit', 'tags', 'ids', 'filter', 'sort', 'arguments', 'type', 'value');
    const value = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constantFrom('3', 'true', '[1]', 'string', 'null', ''));
    fc.assert(
      fc.property(fc.dictionary(key, fc.oneof(value, fc.dictionary(key, value)), { maxKeys: 3 }), (args) => {
        const result = repairArguments(args, search);
        if (result.ok) assert.deepEqual(repairArguments(result.arguments, search).repairs, []);
        else assert.match(result.error, /Parameters: q/);
      }),
      { seed: 3, numRuns: Number(process.env.FUZZ_RUNS ?? 100) },
    );
  });
});
