import type { MarkedToken, Token, Tokens } from 'marked';
import { h, type ComponentChildren, type JSX } from 'preact';
import { memo } from 'preact/compat';
import { useState } from 'preact/hooks';
import { Icon } from '../controls.tsx';
import { BlockReader } from './blocks.ts';
import { CodeBlock } from './code.tsx';
import { FileLink, withFileLinks } from './file-links.tsx';

// Tokens become elements directly. No HTML from a model or a tool is ever parsed, so there is none to sanitise.

const MAX_DEPTH = 24;
/** A long list or table is drawn in runs of this many, so that streaming touches only the last. */
const RUN_LENGTH = 50;

export function Markdown({ text }: { text: string }): JSX.Element {
  const [reader] = useState(() => new BlockReader());
  return (
    <div class="markdown">
      {reader.read(text).map((token, index) => (
        <Block key={index} token={token} depth={0} />
      ))}
    </div>
  );
}

const Block = memo(({ token, depth }: { token: MarkedToken; depth: number }) => <>{render(token, depth)}</>);

const Row = memo(({ cells }: { cells: Tokens.TableCell[] }) => (
  <tr>
    {cells.map(({ header, align, tokens }) => h(header ? 'th' : 'td', { class: align ?? '' }, renderAll(tokens, 0)))}
  </tr>
));

const sameItems = (a: { items: unknown[] }, b: { items: unknown[] }): boolean =>
  a.items.length === b.items.length && a.items.every((item, index) => item === b.items[index]);

const ListRun = memo(({ items, start, depth }: { items: Tokens.ListItem[]; start?: number; depth: number }) => {
  const children = items.map((item) => <Block token={item} depth={depth} />);
  return start === undefined ? <ul>{children}</ul> : <ol start={start}>{children}</ol>;
}, sameItems);

const RowRun = memo(
  ({ items }: { items: Tokens.TableCell[][] }) => (
    <tbody>
      {items.map((cells) => (
        <Row cells={cells} />
      ))}
    </tbody>
  ),
  sameItems,
);

function runsOf<Item>(items: Item[]): Item[][] {
  return Array.from({ length: Math.ceil(items.length / RUN_LENGTH) }, (_, run) =>
    items.slice(run * RUN_LENGTH, (run + 1) * RUN_LENGTH),
  );
}

function renderAll(tokens: Token[], depth: number): ComponentChildren[] {
  return tokens.map((token) => render(token as MarkedToken, depth + 1));
}

function render(token: MarkedToken, depth: number): ComponentChildren {
  if (depth > MAX_DEPTH) return token.raw;
  switch (token.type) {
    case 'paragraph':
      return <p>{renderAll(token.tokens, depth)}</p>;
    case 'heading':
      // Below the panel's own headings, which a screen reader uses to go from turn to turn.
      return <h3 class={`level-${token.depth}`}>{renderAll(token.tokens, depth)}</h3>;
    case 'blockquote':
    case 'strong':
    case 'em':
    case 'del':
      return h(token.type, null, renderAll(token.tokens, depth));
    case 'br':
    case 'hr':
      return h(token.type, null);
    case 'list':
      return runsOf(token.items).map((items, run) => (
        <ListRun
          items={items}
          start={token.ordered ? Number(token.start) + run * RUN_LENGTH : undefined}
          depth={depth + 1}
        />
      ));
    case 'list_item':
      return <li>{renderAll(token.tokens, depth)}</li>;
    case 'checkbox':
      return token.checked ? '☑ ' : '☐ ';
    case 'table':
      return <Table table={token} />;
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
      return token.tokens ? renderAll(token.tokens, depth) : withFileLinks(decodeEntities(token.text));
    case 'escape':
      return token.text;
    case 'def':
      return <p class="verbatim">{token.raw.trimEnd()}</p>;
    case 'space':
      return null;
  }
}

function Table({ table }: { table: Tokens.Table }): JSX.Element {
  return (
    <div class="table" tabIndex={0}>
      <table>
        <thead>
          <Row cells={table.header} />
        </thead>
        {runsOf(table.rows).map((items) => (
          <RowRun items={items} />
        ))}
      </table>
    </div>
  );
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
