import type { MarkedToken, Token, Tokens } from 'marked';
import { h, type ComponentChildren, type JSX } from 'preact';
import { memo } from 'preact/compat';
import { useState } from 'preact/hooks';
import { Icon } from '../controls.tsx';
import { runsOf } from './aside.ts';
import { BlockReader } from './blocks.ts';
import { CodeBlock } from './code.tsx';
import { FileLink, withFileLinks } from './file-links.tsx';
import { GROUP_LENGTH, groupsOf, sameGroup } from './groups.ts';
import { Streaming, Table } from './table.tsx';

// Tokens become elements directly. No HTML from a model or a tool is ever parsed, so there is none to sanitise.

const MAX_DEPTH = 24;

export function Markdown({ text, streaming = false }: { text: string; streaming?: boolean }): JSX.Element {
  const [reader] = useState(() => new BlockReader());
  return (
    <div class={streaming ? 'markdown streaming' : 'markdown'}>
      <Streaming value={streaming}>{renderBlocks(streaming ? reader.read(text) : reader.finish(text), 0)}</Streaming>
    </div>
  );
}

const Block = memo(({ token, depth }: { token: Token; depth: number }) => <>{render(token as MarkedToken, depth)}</>);

const BlockGroup = memo(
  ({ items, depth }: { items: Token[]; depth: number }) => <div class="blocks">{eachBlock(items, depth)}</div>,
  sameGroup,
);

const ListGroup = memo(({ items, start, depth }: { items: Token[]; start?: number; depth: number }) => {
  const children = eachBlock(items, depth);
  return start === undefined ? <ul>{children}</ul> : <ol start={start}>{children}</ol>;
}, sameGroup);

const Run = memo(({ tokens, depth }: { tokens: Token[]; depth: number }) => (
  <span class="run">{renderAll(tokens, depth)}</span>
));

const eachBlock = (tokens: Token[], depth: number): JSX.Element[] =>
  tokens.map((token) => <Block token={token} depth={depth} />);
const renderCell = (tokens: Token[]): ComponentChildren => renderAll(tokens, 0);

function renderBlocks(tokens: Token[], depth: number): ComponentChildren {
  const [first = [], ...rest] = groupsOf(tokens);
  return [eachBlock(first, depth), rest.map((items) => <BlockGroup items={items} depth={depth} />)];
}

function renderRuns(prose: Tokens.Paragraph | Tokens.Text, depth: number): ComponentChildren {
  return runsOf(prose).map((tokens) => <Run tokens={tokens} depth={depth} />);
}

function renderAll(tokens: Token[], depth: number): ComponentChildren[] {
  return tokens.map((token) => render(token as MarkedToken, depth + 1));
}

function render(token: MarkedToken, depth: number): ComponentChildren {
  if (depth > MAX_DEPTH) return token.raw;
  switch (token.type) {
    case 'paragraph':
      return <p>{renderRuns(token, depth)}</p>;
    case 'heading':
      // Below the panel's own headings, which a screen reader uses to go from turn to turn.
      return <h3 class={`level-${token.depth}`}>{renderAll(token.tokens, depth)}</h3>;
    case 'blockquote':
      return <blockquote>{renderBlocks(token.tokens, depth + 1)}</blockquote>;
    case 'strong':
    case 'em':
    case 'del':
      return h(token.type, null, renderAll(token.tokens, depth));
    case 'br':
    case 'hr':
      return h(token.type, null);
    case 'list':
      return groupsOf(token.items).map((items, group) => (
        <ListGroup
          items={items}
          start={token.ordered ? Number(token.start) + group * GROUP_LENGTH : undefined}
          depth={depth + 1}
        />
      ));
    case 'list_item':
      return <li class={token.task ? 'task' : undefined}>{renderBlocks(token.tokens, depth + 1)}</li>;
    case 'checkbox':
      return <span class="checkbox">{token.checked ? '☑ ' : '☐ '}</span>;
    case 'table':
      return <Table table={token} renderCell={renderCell} />;
    case 'code':
      return <CodeBlock code={token.text} language={token.lang?.split(/[\s:]/)[0]} />;
    case 'codespan':
      return <code>{withFileLinks(token.text)}</code>;
    case 'link':
      return <Link href={token.href}>{renderAll(token.tokens, depth)}</Link>;
    case 'image':
      return (
        <Link href={token.href}>
          <Icon name="file-media" /> {token.text || 'Image'}
        </Link>
      );
    case 'html':
      if (/^<br\s*\/?>$/i.test(token.text)) return <br />;
      return token.block ? <p class="verbatim">{token.text.trimEnd()}</p> : token.text;
    case 'text':
      return token.tokens ? renderRuns(token, depth) : withFileLinks(decodeEntities(token.text));
    case 'escape':
      return token.text;
    case 'def':
      return <p class="verbatim">{token.raw.trimEnd()}</p>;
    case 'space':
      return null;
  }
}

/** Only a web address is left to VS Code to open. Anything else is a workspace file or plain text. */
function Link({ href, children }: { href: string; children: ComponentChildren }): JSX.Element {
  if (!/^https?:\/\//i.test(href)) return <FileLink text={href}>{children}</FileLink>;
  return (
    <a href={href} title={href}>
      {children}
    </a>
  );
}

function decodeEntities(text: string): string {
  return text.replace(
    /&#?\w+;/g,
    (entity) => new DOMParser().parseFromString(entity, 'text/html').body.textContent || ' ',
  );
}
