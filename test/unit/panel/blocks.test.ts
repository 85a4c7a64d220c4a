import assert from 'node:assert/strict';
import fc from 'fast-check';
import { Parser } from 'marked';
import { BlockReader } from '../../../src/webview/markdown/blocks.ts';

const PIECES = [
  'A line with **bold** and `code`.\n',
  'Same line.\n',
  '\n',
  '\n\n',
  '# Heading\n',
  'Underlined\n===\n',
  '\n---\n',
  '- item\n',
  '- [x] done\n',
  '  - nested\n',
  '1. first\n',
  '2. second\n',
  '> quoted\n',
  '\n    indented code\n',
  '```js\nlet a;\n\nlet b;\n```\n',
  '\n| a | b |\n|---|---|\n',
  '| 1 | 2 |\n',
  '| 1 | 2 |\n| 3 | 4 |\n| 5 | 6 |\n',
  'Windows line.\r\n',
];

// Items that were finished before their list turned out to be loose keep their tight spacing.
const html = (blocks: any[]) => Parser.parse(blocks).replace(/<\/?p>|\s+/g, '');

function stream(text: string, step: number) {
  const reader = new BlockReader();
  for (let end = step; end < text.length; end += step) reader.read(text.slice(0, end));
  return reader;
}

describe('reading Markdown as it grows', () => {
  it('gives the same blocks however the text arrives', () => {
    const texts = fc.array(fc.constantFrom(...PIECES), { maxLength: 14, size: 'max' }).map((pieces) => pieces.join(''));
    fc.assert(
      fc.property(texts, fc.integer({ min: 1, max: 20 }), (text, step) => {
        assert.equal(html(stream(text, step).read(text)), html(new BlockReader().read(text)));
      }),
      { seed: 1, numRuns: Number(process.env.RUNS ?? 150) },
    );
  });

  it('does not read finished blocks, items or rows again', () => {
    const texts = { '': 'One.\n\n'.repeat(9), items: '- one\n'.repeat(9), rows: `|a|\n|-|\n${'|1|\n'.repeat(9)}` };
    for (const [part, text] of Object.entries(texts)) {
      const reader = stream(text, 3);
      const first = (blocks: any[]) => (part ? blocks[0][part][0] : blocks[0]);
      assert.equal(first(reader.read(text)), first(reader.read(`${text}more`)));
    }
  });

  it('starts over when the text is replaced', () => {
    assert.equal(html(stream('- a\n- b\n- c\n- d\n- e\n', 2).read('- z')), '<ul><li>z</li></ul>');
  });
});
