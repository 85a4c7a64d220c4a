import assert from 'node:assert/strict';
import fc from 'fast-check';
import { marked, type Token } from 'marked';
import { SafeMarkdown } from '../../../src/vscode/chat/safe-markdown.ts';

function pass(deltas: Iterable<string>): string {
  let output = '';
  const markdown = new SafeMarkdown((text) => (output += text));
  for (const delta of deltas) markdown.push(delta);
  markdown.end();
  return output;
}

function tokensOf(markdown: string, type: string): any[] {
  const found: Token[] = [];
  void marked.walkTokens(marked.lexer(markdown), (token) => void (token.type === type && found.push(token)));
  return found;
}

const PIECES = [
  '![a](http://127.0.0.1/a)',
  '![a]',
  '!',
  '[',
  ']',
  '[a]: http://127.0.0.1/a',
  ' "',
  '"',
  '\n',
  '\n',
  '\n\n',
  '\r',
  '```',
  '\n```\n',
  '````',
  '~~~',
  '`',
  ' ',
  '    ',
  '\t',
  '> ',
  '- ',
  '|',
  '\\',
  '<pre>',
  '</pre>',
  '<!--',
  '-->',
  'js',
  '\u2028',
  '\u00a0',
];
const deltas = fc.array(fc.constantFrom(...PIECES), { maxLength: 24, size: 'max' });

describe("the participant's Markdown", () => {
  it('holds no image, whatever the text', () => {
    fc.assert(
      fc.property(deltas, (pieces) => tokensOf(pass(pieces), 'image').length === 0),
      { seed: 1, numRuns: 1000 },
    );
  });

  it('does not depend on how the text was split', () => {
    fc.assert(
      fc.property(deltas, (pieces) => pass(pieces.join('')) === pass([pieces.join('')])),
      { seed: 2, numRuns: 300 },
    );
  });

  it('leaves code as it was written, also inside a list', () => {
    const answer = '1. Write:\n   ```rust\n   let v = vec![1];\n     [0]\n   ```\n2. Run it.';
    const [code] = tokensOf(pass(answer), 'code');
    assert.deepEqual([code.lang, code.text], ['rust', 'let v = vec![1];\n  [0]']);
  });

  it('gives prose at once, and closes a fence that was left open', () => {
    const written: string[] = [];
    new SafeMarkdown((text) => written.push(text)).push('Hello, **wor');
    assert.deepEqual(written, ['Hello, **wor']);
    assert.equal(pass(['```\nx']), '\n\n```\nx\n```\n');
  });
});
