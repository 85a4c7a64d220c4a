import assert from 'node:assert/strict';
import fc from 'fast-check';
import { describeApproval, isAllowedByFlags } from '../../../src/cli/approval.ts';
import { fillForm } from '../../../src/cli/form.ts';
import { printable, printableJson } from '../../../src/cli/printable.ts';
import { Questions } from '../../../src/cli/questions.ts';

const signal = new AbortController().signal;
const request = (call: object, more: object = {}): any => ({
  call: { id: '1', arguments: {}, ...call },
  reason: 'Why.',
  choices: ['once', 'chat', 'always', 'deny'],
  ...more,
});

function typing(...answers: string[]): any {
  const asked: any[] = [];
  return { asked, ask: async (question: any) => (asked.push(question), answers.shift()) };
}

describe('text for the terminal', () => {
  const controls = fc.string({ unit: fc.integer({ min: 0, max: 0xa5 }).map((code) => String.fromCharCode(code)) });

  it('has no control character but tab and newline, wherever it was split', () => {
    fc.assert(
      fc.property(controls, controls, (a, b) => {
        assert.doesNotMatch(printable(a) + printable(b), /[^\P{Cc}\n\t]/u);
        assert.equal(printable(a) + printable(b), printable(a + b));
      }),
      { seed: 7 },
    );
  });

  it('is the same value as JSON', () => {
    fc.assert(
      fc.property(controls, (text) => assert.equal(JSON.parse(printableJson(text)), text)),
      { seed: 7 },
    );
  });
});

describe('approval in the terminal', () => {
  it('shows long arguments whole, and hidden characters spelled out', async () => {
    const content = `${'x'.repeat(50_000)}\u202eend\u{e0041}`;
    const text = (await describeApproval(request({ name: 'send', server: 's', arguments: { content } }))).join('\n');
    assert.ok(text.includes(`${'x'.repeat(50_000)}\\u202eend\\udb40\\udc41`));
  });

  it('shows an edit as a diff', async () => {
    const edit = { path: '/a.txt', before: 'one\r\ntwo\r\n', after: 'one\r\n2\r\n' };
    const lines = await describeApproval(request({ name: 'edit_file' }, { edit }));
    assert.deepEqual(lines.slice(-2), [
      ['-two', 'red'],
      ['+2', 'green'],
    ]);
  });

  it('lets flags approve ordinary calls only', () => {
    const write = request({ name: 'write', server: 's' });
    assert.ok(isAllowedByFlags(write, { yes: true }));
    assert.ok(isAllowedByFlags(write, { allow: ['write'] }));
    assert.ok(!isAllowedByFlags(write, { allow: ['writ', 'write_all'] }));
    assert.ok(
      !isAllowedByFlags(request({ name: 'edit_file' }, { edit: {}, choices: ['once', 'deny'] }), { yes: true }),
    );
  });

  it('takes anything but an answer on offer as no', async () => {
    const asking = request({ name: 'write' }, { choices: ['once', 'deny'] });
    for (const [typed, decision] of [
      [' Y', 'once'],
      ['', 'deny'],
      ['a', 'deny'],
      ['yes, but', 'deny'],
    ]) {
      assert.equal(await new Questions(typing(typed!)).approve(asking, signal), decision);
    }
  });
});

describe('forms in the terminal', () => {
  const schema = {
    properties: {
      name: { type: 'string' },
      age: { type: 'integer', maximum: 150 },
      agree: { type: 'boolean', default: true },
      colour: {
        type: 'string',
        oneOf: [
          { const: '#f00', title: 'Red' },
          { const: '#00f', title: 'Blue' },
        ],
      },
      tags: { type: 'array', items: { enum: ['a', 'b', 'c'] } },
      note: { type: 'string' },
    },
    required: ['name'],
  };

  it('asks again until each field is valid', async () => {
    const keyboard = typing('', '007', 'old', '200', '30', '', '2', 'a, 3', '');
    assert.deepEqual(await fillForm(keyboard, schema, signal), {
      name: '007',
      age: 30,
      agree: true,
      colour: '#00f',
      tags: ['a', 'c'],
    });
  });

  it('sends nothing when the person gives up half way', async () => {
    const answer = await new Questions(typing('y', 'Ada')).elicit({ server: 's', message: 'Who?', schema }, signal);
    assert.deepEqual(answer, { action: 'cancel' });
  });
});
