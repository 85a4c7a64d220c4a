import assert from 'node:assert/strict';
import fc from 'fast-check';
import { Lexer, Parser } from 'marked';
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
  '~~~\n',
  '  ```\n  a\n\n\n\n   b\n',
  '\n| a | b |\n|---|---|\n',
  '| 1 | 2 |\n',
  '| 1 | 2 |\n| 3 | 4 |\n| 5 | 6 |\n',
  'Windows line.\r\n',
];

// Items that were finished before their list turned out to be loose keep their tight spacing.
const html = (blocks: any[]) => Parser.parse(blocks).replace(/<\/?p>|\s+/g, '');
const texts = (pieces: string[], maxLength: number) =>
  fc.array(fc.constantFrom(...pieces), { maxLength, size: 'max' }).map((chosen) => chosen.join(''));
const runs = (numRuns: number) => ({ seed: 1, numRuns: Number(process.env.RUNS ?? numRuns) });

function stream(text: string, step: number) {
  const reader = new BlockReader();
  for (let end = step; end < text.length; end += step) reader.read(text.slice(0, end));
  return reader;
}

describe('reading Markdown as it grows', () => {
  it('gives the same blocks however the text arrives', () => {
    fc.assert(
      fc.property(texts(PIECES, 14), fc.integer({ min: 1, max: 20 }), (text, step) => {
        assert.equal(html(stream(text, step).read(text)), html(new BlockReader().read(text)));
      }),
      runs(150),
    );
  });

  it('keeps every line of growing code, and every word and mark of a long paragraph', () => {
    const code = texts(['a\n', '\n', '  b\n', '``\n', '~~~\n'], 20).map((lines) => `\`\`\`js\n${lines}end\n\`\`\``);
    const words = [
      'It ends. ',
      '**Bold. Words** ',
      '`a. b` ',
      '[A. Link](https://a.b) ',
      '1. ',
      '- ',
      '很长。',
      'on\nand ',
    ];
    const paragraph = texts(words, 20).map((text) => `So ${text}`.repeat(40));
    fc.assert(
      fc.property(fc.oneof(code, paragraph), fc.integer({ min: 1, max: 9 }), (text, step) => {
        const blocks = stream(text, step * Math.ceil(text.length / 150)).read(text);
        assert.equal(Parser.parse(blocks), Parser.parse(Lexer.lex(text)));
      }),
      runs(30),
    );
  });

  it('ends exactly as Markdown says, and keeps the blocks that were right', () => {
    const text = 'Plain.\n\nSee [it].\n\n- a\n- b\n- c\n- d\n\n- e\n\nMore.\n\n[it]: https://example.com\n';
    const reader = stream(text, 2);
    const [plain] = reader.read(text);
    assert.equal(Parser.parse(reader.finish(text)), Parser.parse(Lexer.lex(text)));
    assert.equal(reader.finish(text)[0], plain);
  });

  it('does not read finished blocks, items, rows or sentences again', () => {
    const long = {
      '': 'One.\n\n'.repeat(9),
      tokens: 'It goes on. '.repeat(200),
      items: '- one\n'.repeat(9),
      rows: `|a|\n|-|\n${'|1|\n'.repeat(9)}`,
    };
    for (const [part, text] of Object.entries(long)) {
      const reader = stream(text, Math.ceil(text.length / 20));
      const first = (blocks: any[]) => (part ? blocks[0][part][0] : blocks[0]);
      assert.equal(first(reader.read(text)), first(reader.read(`${text}more`)));
    }
  });

  it('starts over when the text is replaced', () => {
    assert.equal(html(stream('- a\n- b\n- c\n- d\n- e\n', 2).read('- z')), '<ul><li>z</li></ul>');
  });
});
