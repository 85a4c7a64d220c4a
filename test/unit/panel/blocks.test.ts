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
  '- a\n- b\n- c\n- d\n- e\n',
  '  - a\n  - b\n  - c\n  - d\n  - e\n',
  '> a\n>\n> b\n>\n> - c\n>\n> d\n>\n',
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
        assert.equal(html(stream(text, step).read(text)), html(Lexer.lex(text)));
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

  it('does not read the finished parts of any block again', () => {
    const shapes = {
      blocks: 'One.\n\n'.repeat(400),
      list: '- one\n'.repeat(400),
      table: `|a|\n|-|\n${'|1|\n'.repeat(400)}`,
      code: `~~~\n${'one\n'.repeat(400)}`,
      paragraph: 'It goes on. '.repeat(400),
      quote: Array.from({ length: 400 }, (_, n) => `> ${n}\n>\n`).join(''),
      'quoted lines': '> It goes on.\n'.repeat(400),
      'nested list': `- all\n${'  - one\n'.repeat(400)}`,
      'code in a list': `1. Run:\n\n   ~~~\n${'   one\n'.repeat(400)}`,
      'long item': `- ${'It goes on. '.repeat(400)}`,
    };
    for (const [shape, text] of Object.entries(shapes)) {
      const reader = stream(text, 97);
      assert.equal(html(reader.read(text)), html(Lexer.lex(text)), shape);
      assert.ok(reader['tail'].length < text.length / 2, shape);
    }
  });

  it('starts over when the text is replaced', () => {
    assert.equal(html(stream('- a\n- b\n- c\n- d\n- e\n', 2).read('- z')), '<ul><li>z</li></ul>');
  });
});
