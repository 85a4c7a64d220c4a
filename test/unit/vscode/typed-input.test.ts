import assert from 'node:assert/strict';
import { fieldsOf } from '../../../src/vscode/ask/form-fields.ts';
import { entryFor } from '../../../src/vscode/servers/typed-entry.ts';

describe('a typed server', () => {
  it('keeps quoted words and Windows paths whole', () => {
    assert.deepEqual(entryFor(` "C:\\My Tools\\s.exe"  --name='é b' "" `), {
      command: 'C:\\My Tools\\s.exe',
      args: ['--name=é b', ''],
    });
  });

  it('takes an address for a remote server', () => {
    assert.deepEqual(entryFor('HTTPS://example.com/mcp'), { type: 'http', url: 'HTTPS://example.com/mcp' });
  });

  it('refuses nothing at all, and an open quote', () => {
    assert.deepEqual([entryFor('  '), entryFor('node "a b')], [undefined, undefined]);
  });
});

describe('an elicitation form', () => {
  const field = (schema: unknown) => fieldsOf({ properties: { a: schema } })[0]!;

  it('offers the choices of every kind of enum', () => {
    const schemas = [
      { enum: ['r'], enumNames: ['Red'] },
      { oneOf: [{ const: 'r', title: 'Red' }] },
      { type: 'array', items: { anyOf: [{ const: 'r', title: 'Red' }] } },
    ];
    for (const schema of schemas) assert.deepEqual(field(schema).choices, [{ label: 'Red', value: 'r' }]);
  });

  it('checks what is typed against the schema', () => {
    const { parse, faultOf } = field({ type: 'integer', maximum: 5 });
    assert.equal(faultOf(parse('3')), undefined);
    assert.match(faultOf(parse('6'))!, /greater than 5/);
    for (const text of ['2.5', 'two', ' ']) assert.equal(faultOf(parse(text)), 'Type a whole number.');
    assert.equal(field({ type: 'string' }).parse('007'), '007');
  });
});
