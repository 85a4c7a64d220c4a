import assert from 'node:assert/strict';
import fc from 'fast-check';
import { estimateTokens } from '../../../src/core/ollama/tokens.ts';
import { repairArguments } from '../../../src/core/tools/calls/arguments.ts';
import { FULL_DETAIL } from '../../../src/core/tools/schema/detail.ts';
import { lowerTool } from '../../../src/core/tools/schema/lower.ts';

const text = { type: 'string' };
const object = (properties, more = {}) => ({ type: 'object', properties, ...more });
const lowered = (property, more = {}) => lowerTool('tool', '', object({ p: property }, more)).parameters.properties.p;
const sizeOf = (schema) => estimateTokens(JSON.stringify(lowerTool('tool', '', schema)));

/** Ollama answers 400 to anything else, and some templates fail on a missing type. */
function assertKeptByOllama({
  type,
  description = '',
  enum: values = [],
  required = [],
  properties = {},
  anyOf = [],
  items,
  ...lost
}) {
  assert.deepEqual(lost, {});
  assert.match(type, /^(?:string|number|integer|boolean|array|object)$/);
  assert.equal(typeof description, 'string');
  assert.ok(Array.isArray(values) && !Array.isArray(properties));
  assert.ok(required.every((name) => Object.hasOwn(properties, name)));
  [...Object.values(properties), ...anyOf, ...(items ? [items] : [])].forEach(assertKeptByOllama);
}

describe('lowering a schema', () => {
  it('gives every union a type', () => {
    assert.deepEqual(lowered({ type: ['string', 'integer'] }), { type: 'string', anyOf: [text, { type: 'integer' }] });
    assert.deepEqual(lowered({ anyOf: [text, { type: 'null' }] }), text);
    assert.deepEqual(lowered({ oneOf: [{ const: 'a' }, { const: 'b' }] }), { type: 'string', enum: ['a', 'b'] });
    assert.deepEqual(lowered(true), text);
  });

  it('takes an enum on an array to be for its items', () => {
    const list = { type: 'array', items: text, enum: ['a', 'b'] };
    assert.deepEqual(lowered(list), { type: 'array', items: { ...text, enum: ['a', 'b'] } });
    assert.deepEqual(repairArguments({ list: ['A'] }, object({ list })).arguments, { list: ['a'] });
  });

  it('inlines references, and stops at recursion', () => {
    const $defs = { 'F/1': object({ name: text, child: { $ref: '#/$defs/F~11' } }) };
    assert.deepEqual(lowered({ $ref: '#/$defs/F~11' }, { $defs }), object({ name: text, child: { type: 'object' } }));
  });

  it('merges allOf, and a union at the root', () => {
    const [a, b] = [object({ a: text }, { required: ['a'] }), object({ a: text, b: text }, { required: ['a', 'b'] })];
    assert.deepEqual(lowered({ allOf: [a, b] }), b);
    assert.deepEqual(lowerTool('tool', '', { oneOf: [a, b] }).parameters, { ...b, required: ['a'] });
  });

  it('puts constraints into words', () => {
    assert.equal(lowered({ type: 'integer', maximum: 5, default: 2 }).description, 'max 5, default 2');
    assert.equal(lowered({ ...text, format: 'date', description: 'Due day.' }).description, 'Due day (date)');
    assert.equal(lowered({ type: 'integer', maximum: Number.MAX_SAFE_INTEGER }).description, undefined);
  });

  it('drops words that the names say, and keeps the form of a value in a large tool', () => {
    const wordy = {
      ...text,
      description: 'A setting that alters how things behave in several different ways. '.repeat(3),
    };
    const tool = lowerTool(
      'get_issue',
      `Gets an issue. ${'It is very useful. '.repeat(50)}`,
      object({
        issue_id: { ...text, description: 'The ID of the issue.' },
        since: {
          ...text,
          description: 'Earliest day on which anything at all may have changed, in the format YYYY-MM-DD.',
        },
        ...Object.fromEntries(Array.from({ length: 15 }, (_, index) => [`option${index}`, wordy])),
      }),
    );
    assert.deepEqual(tool.parameters.properties.issue_id, text);
    assert.match(tool.parameters.properties.since.description, /YYYY-MM-DD/);
    assert.match(tool.description, /^Gets an issue\./);
    assert.ok(estimateTokens(JSON.stringify(tool)) <= 450);
  });

  it("keeps a parameter's last sentence in full detail, though it has no full stop", () => {
    const description = 'The day of the trip. Format: YYYY-MM-DD';
    const { parameters } = lowerTool('tool', '', object({ p: { ...text, description } }), [FULL_DETAIL]);
    assert.equal(parameters.properties.p.description, description);
  });

  it('keeps required parameters among thousands, and never shows part of an enum as all of it', () => {
    const many = Array.from({ length: 5000 }, (_, index) => `p${index}`);
    const schema = object(Object.fromEntries(many.map((name) => [name, text])), { required: ['p4999'] });
    assert.deepEqual(lowerTool('tool', '', schema).parameters.required, ['p4999']);
    assert.ok(sizeOf(schema) < 900);
    assert.deepEqual(lowered({ enum: many }), {
      ...text,
      description: 'one of 5000 values, such as p0, p1, p2, p3, p4',
    });
  });

  it('stays small on a reference bomb and on endless depth', () => {
    for (const wrap of [
      (parts) => ({ anyOf: parts }),
      (parts) => ({ allOf: parts }),
      (parts) => object({ ...parts }),
    ]) {
      const level = (index) => [index, wrap(Array(10).fill({ $ref: `#/$defs/${index + 1}` }))];
      const $defs = Object.fromEntries(Array.from({ length: 50 }, (_, index) => level(index)));
      assert.ok(sizeOf(object({ p: { $ref: '#/$defs/0' } }, { $defs })) < 900);
    }
    let deep = text;
    for (let level = 0; level < 20_000; level++) deep = { type: 'array', items: deep };
    assert.ok(sizeOf(object({ deep })) < 900);
  });

  it('turns anything into a schema that Ollama takes, and that arguments can be checked against', () => {
    const keywords =
      'type properties items prefixItems anyOf oneOf allOf $ref enum const required description default format pattern maximum additionalProperties __proto__ toString a';
    const words = fc.constantFrom('string', 'object', 'array', 'integer', 'null', '#', '#/properties/a', '#/%', 'a');
    const { schema } = fc.letrec((again) => ({
      schema: fc.dictionary(fc.constantFrom(...keywords.split(' ')), again('value'), { maxKeys: 5 }),
      value: fc.oneof(
        { maxDepth: 4 },
        words,
        fc.jsonValue({ maxDepth: 1 }),
        again('schema'),
        again('schema'),
        fc.array(again('value'), { maxLength: 3 }),
      ),
    }));
    fc.assert(
      fc.property(schema, fc.jsonValue({ maxDepth: 1 }), (any, value) => {
        for (const root of [any, object({ a: any })]) {
          assertKeptByOllama(lowerTool('tool', value, root).parameters);
          assert.equal(typeof repairArguments({ a: value }, root).ok, 'boolean');
        }
      }),
      { seed: 5, numRuns: Number(process.env.FUZZ_RUNS ?? 100) },
    );
  });
});

describe('a default that is stated only in words', () => {
  it('reaches the model', () => {
    const unit = { type: 'string', description: 'The measurement unit for the area. Defaults to square meters.' };
    assert.match(
      JSON.stringify(lowerTool('area', '', { type: 'object', properties: { unit } })),
      /Defaults to square meters/,
    );
  });
});
