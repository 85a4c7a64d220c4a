import hljs from 'highlight.js/lib/common';
import type { ComponentChildren, JSX } from 'preact';
import { memo } from 'preact/compat';
import { CopyButton, IconButton } from '../controls.tsx';
import { post } from '../store.ts';

const PIECE_LINES = 30;
const MAX_PIECE_LINES = 120;
const MAX_HIGHLIGHTED_CHARS = 10_000;

export function CodeBlock({ code, language = '' }: { code: string; language?: string }): JSX.Element {
  return (
    <div class="code">
      <div class="code-bar">
        <span class="clipped">{hljs.getLanguage(language)?.name ?? language}</span>
        <IconButton icon="insert" label="Insert at cursor" onClick={() => post({ type: 'insert', text: code })} />
        <CopyButton label="Copy code" text={code} />
      </div>
      <pre tabIndex={0}>
        {pieces(code).map((piece, index) => (
          <Piece key={index} code={piece} language={language} />
        ))}
      </pre>
    </div>
  );
}

/** Long code is highlighted in pieces, so streaming redoes only the last. They part after a blank line where they can. */
function pieces(code: string): string[] {
  const result: string[] = [];
  let start = 0;
  let lines = 0;
  for (let end = code.indexOf('\n'); end >= 0; end = code.indexOf('\n', end + 1)) {
    if (++lines < (code[end - 1] === '\n' ? PIECE_LINES : MAX_PIECE_LINES)) continue;
    result.push(code.slice(start, end + 1));
    start = end + 1;
    lines = 0;
  }
  return [...result, code.slice(start)];
}

const Piece = memo(({ code, language }: { code: string; language: string }) => {
  if (code.length > MAX_HIGHLIGHTED_CHARS || !hljs.getLanguage(language)) return <code>{code}</code>;
  // The highlighter escapes the code. Going through elements lets a selection outlive the next token.
  const template = document.createElement('template');
  template.innerHTML = hljs.highlight(code, { language }).value;
  return <code>{toSpans(template.content)}</code>;
});

function toSpans(parent: Node): ComponentChildren[] {
  return [...parent.childNodes].map((node) =>
    node instanceof Element ? <span class={node.className}>{toSpans(node)}</span> : node.textContent,
  );
}
