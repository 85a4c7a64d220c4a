import type { MarkedToken, Token, Tokens } from 'marked';
import { h, type ComponentChildren, type JSX } from 'preact';
import { memo } from 'preact/compat';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { Icon } from '../controls.tsx';
import { BlockReader, runsOf } from './blocks.ts';
import { CodeBlock } from './code.tsx';
import { FileLink, withFileLinks } from './file-links.tsx';

// Tokens become elements directly. No HTML from a model or a tool is ever parsed, so there is none to sanitise.

const MAX_DEPTH = 24;
/** Blocks, list items and table rows are drawn in groups of this many, so that streaming touches only the last. */
const GROUP_LENGTH = 30;

export function Markdown({ text, streaming }: { text: string; streaming?: boolean }): JSX.Element {
  const [reader] = useState(() => new BlockReader());
  const blocks = streaming ? reader.read(text) : reader.finish(text);
  return (
    <div class="markdown">
      {groupsOf(blocks).map((items) => (
        <BlockGroup items={items} growing={streaming && items.at(-1) === blocks.at(-1)} />
      ))}
    </div>
  );
}

function groupsOf<Item>(items: Item[]): Item[][] {
  return Array.from({ length: Math.ceil(items.length / GROUP_LENGTH) }, (_, group) =>
    items.slice(group * GROUP_LENGTH, (group + 1) * GROUP_LENGTH),
  );
}

/** A group is a new array each time, so its items are compared. */
function sameGroup<Props extends { items: unknown[] }>(a: Props, b: Props): boolean {
  return (
    a.items.length === b.items.length &&
    a.items.every((item, index) => item === b.items[index]) &&
    Object.entries(a).every(([name, value]) => name === 'items' || value === b[name as keyof Props])
  );
}

const BlockGroup = memo(
  ({ items, growing }: { items: MarkedToken[]; growing?: boolean }) => (
    <div class="blocks">
      {items.map((token) => (
        <Block token={token} depth={0} growing={growing && token === items.at(-1)} />
      ))}
    </div>
  ),
  sameGroup,
);

const Block = memo(({ token, depth, growing }: { token: MarkedToken; depth: number; growing?: boolean }) => (
  <>{render(token, depth, growing)}</>
));

const ListGroup = memo(({ items, start, depth }: { items: Tokens.ListItem[]; start?: number; depth: number }) => {
  const children = items.map((item) => <Block token={item} depth={depth} />);
  return start === undefined ? <ul>{children}</ul> : <ol start={start}>{children}</ol>;
}, sameGroup);

const RowGroup = memo(
  ({ items, widths }: { items: Tokens.TableCell[][]; widths?: number[] }) => (
    <tbody>
      {items.map((cells, index) => (
        <Row cells={cells} widths={index === 0 ? widths : undefined} />
      ))}
    </tbody>
  ),
  sameGroup,
);

const Row = memo(({ cells, widths }: { cells: Tokens.TableCell[]; widths?: number[] }) => (
  <tr>
    {cells.map(({ header, align, tokens }, column) =>
      h(
        header ? 'th' : 'td',
        { class: align ?? '', style: widths && { width: `${widths[column]}px` } },
        renderAll(tokens, 0),
      ),
    )}
  </tr>
));

function renderAll(tokens: Token[], depth: number): ComponentChildren[] {
  return tokens.map((token) => render(token as MarkedToken, depth + 1));
}

function render(token: MarkedToken, depth: number, growing?: boolean): ComponentChildren {
  if (depth > MAX_DEPTH) return token.raw;
  switch (token.type) {
    case 'paragraph':
      return (
        <p class={growing ? 'growing' : undefined}>
          {runsOf(token).map((run) => (
            <span>
              <Block token={run} depth={depth} />
            </span>
          ))}
        </p>
      );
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
      return groupsOf(token.items).map((items, group) => (
        <ListGroup
          items={items}
          start={token.ordered ? Number(token.start) + group * GROUP_LENGTH : undefined}
          depth={depth + 1}
        />
      ));
    case 'list_item':
      return <li>{renderAll(token.tokens, depth)}</li>;
    case 'checkbox':
      return token.checked ? '☑ ' : '☐ ';
    case 'table':
      return <Table table={token} growing={growing} />;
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

/** Any row can widen a column, so a long table that still grows keeps the widths that its first rows gave it. */
function Table({ table, growing }: { table: Tokens.Table; growing?: boolean }): JSX.Element {
  const head = useRef<HTMLTableSectionElement>(null);
  const [measured, setMeasured] = useState<number[]>();
  const fixed = growing && table.rows.length > GROUP_LENGTH;
  useLayoutEffect(() => {
    const cells = fixed ? [...(head.current?.querySelectorAll('th') ?? [])] : undefined;
    setMeasured(cells?.map((cell) => cell.getBoundingClientRect().width));
  }, [fixed]);
  // A hidden panel measures nothing.
  const widths = fixed && measured?.every(Boolean) ? measured : undefined;
  return (
    <div class={widths ? 'table growing' : 'table'} tabIndex={0}>
      <table>
        <thead ref={head}>
          <Row cells={table.header} widths={widths} />
        </thead>
        {groupsOf(table.rows).map((items) => (
          <RowGroup items={items} widths={widths} />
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
