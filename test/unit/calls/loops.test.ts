import assert from 'node:assert/strict';
import { ProgressWatch } from '../../../src/core/tools/calls/progress.ts';
import { isRunaway } from '../../../src/core/tools/calls/repetition.ts';

/** How many of the steps run before the first repeat. Names that start with `read` are read-only. */
function runs(steps) {
  const watch = new ProgressWatch();
  const stopped = steps.findIndex(([name, result, args = {}], index) => {
    const call = { id: String(index), name, arguments: args };
    if (watch.verdict(call, name.startsWith('read')) === 'repeat') return true;
    watch.record(call, result);
    return false;
  });
  return stopped < 0 ? steps.length : stopped;
}
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index)).flat();

describe('the progress watch', () => {
  it('stops the same read, and two that alternate', () => {
    assert.equal(runs(times(40, () => [['read', 'a']])), 2);
    assert.equal(
      runs(
        times(20, () => [
          ['read_a', 'a'],
          ['read_b', 'b'],
        ]),
      ),
      4,
    );
  });

  it('stops a write that is repeated, alone or in turn with a read', () => {
    for (const name of ['send', 'checkout', 'set_status'])
      assert.equal(runs(times(5, (index) => [[name, `queued ${index}`]])), 1);
    assert.equal(
      runs(
        times(5, () => [
          ['send', 'ok'],
          ['read', 'a'],
        ]),
      ),
      4,
    );
    assert.equal(
      runs(
        times(5, () => [
          ['add', 'ok'],
          ['remove', 'ok'],
        ]),
      ),
      3,
    );
  });

  it('sees the same arguments in another order', () => {
    assert.equal(
      runs([
        ['send', 'ok', { a: 1, b: 2 }],
        ['send', 'ok', { b: 2, a: 1 }],
      ]),
      1,
    );
  });

  it('lets polling go on while the result changes, and for a while when it says to wait', () => {
    assert.equal(runs(times(30, (index) => [['job_status', `${index}%`]])), 30);
    assert.equal(runs(times(30, () => [['read_job', 'still running']])), 6);
  });

  it('lets the same check run after each new edit', () => {
    const steps = times(6, (index) => [
      ['edit', 'ok', { index }],
      ['run_tests', 'failed'],
      ['read', 'a'],
    ]);
    assert.equal(runs(steps), 18);
  });

  it('lets a button be pressed again while the page keeps changing', () => {
    assert.equal(
      runs(
        times(6, (index) => [
          ['click_next', 'clicked'],
          ['read_page', `page ${index}`],
        ]),
      ),
      12,
    );
  });
});

describe('runaway output', () => {
  it('is one piece over and over', () => {
    const pieces = ['<|channel>thought\n<channel|>', 'I will read the file now. ', '好的,我来读取。', 'the '];
    for (const piece of pieces) assert.ok(isRunaway(`Start. ${piece.repeat(300)}${piece.slice(0, 2)}`), piece);
    assert.ok(isRunaway('\n'.repeat(5000)));
  });

  it('is not a table, a data dump or a rule', () => {
    const rows = times(500, (index) => `| ${index} | none | ok |\n`).join('');
    const honest = [
      rows,
      '| a | yes |\n'.repeat(100),
      '0, '.repeat(500),
      '{"x": null},\n'.repeat(100),
      '='.repeat(200),
      '',
    ];
    for (const text of honest) assert.ok(!isRunaway(text), text.slice(0, 30));
  });
});
