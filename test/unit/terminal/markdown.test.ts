import assert from 'node:assert/strict';
import { stripVTControlCharacters } from 'node:util';
import fc from 'fast-check';
import { MarkdownStream } from '../../../src/cli/markdown.ts';
import { paint } from '../../../src/cli/style.ts';

function render(...chunks: string[]) {
  const stream = new MarkdownStream();
  return chunks.map((chunk) => stream.push(chunk)).join('') + stream.endLine();
}

describe('Markdown in the terminal', () => {
  it('styles spans, headings, lists and quotes', () => {
    assert.equal(
      render('a **b c** `d` *e*'),
      `a ${paint('bold', 'b c')} ${paint('cyan', 'd')} ${paint('italic', 'e')}`,
    );
    assert.equal(
      stripVTControlCharacters(render('## Plan\n- one\n  * two\n> said\n**Note**: x')),
      'Plan\n• one\n  • two\n│ said\nNote: x',
    );
  });

  it('leaves arithmetic, globs, names and open markers as written', () => {
    for (const text of [
      '2*3*4 and 2 * 3 * 4',
      'x**2 + y**2',
      '__init__ and a_b_c',
      'src/**/*.ts',
      'use *.ts or *.js',
      'a `b',
      '#1',
      '-5',
    ]) {
      assert.equal(render(text), text);
    }
  });

  it('leaves code blocks as written, also a fence inside a longer one', () => {
    const text = '````md\n# no heading\n```\n- **x** `y`\n```\n````\n';
    assert.equal(stripVTControlCharacters(render(`${text}- z`)), `${text}• z`);
  });

  it('holds no plain text back', () => {
    assert.equal(new MarkdownStream().push('Hello, wor'), 'Hello, wor');
  });

  it('loses no letter, however the text is cut up', () => {
    const piece = fc.constantFrom('*', '**', '`', '```', '# ', '- ', '\n', ' ', 'a', 'é');
    const letters = (text: string) => text.replace(/[^aé\n]/g, '');
    fc.assert(
      fc.property(fc.array(piece, { maxLength: 40 }), (pieces) => {
        assert.equal(render(...pieces), render(pieces.join('')));
        assert.equal(letters(render(...pieces)), letters(pieces.join('')));
      }),
      { seed: 7, numRuns: 300 },
    );
  });
});
