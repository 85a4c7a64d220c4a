import type { Token, Tokens } from 'marked';
import { createContext, h, type ComponentChildren, type JSX } from 'preact';
import { memo } from 'preact/compat';
import { useContext, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { GROUP_LENGTH, groupsOf, sameGroup } from './groups.ts';

export const Streaming = createContext(false);

interface Drawing {
  renderCell(tokens: Token[]): ComponentChildren;
  widths?: number[];
}

/** Any row can widen a column, so until the answer ends a long table keeps the widths that its first rows gave it. */
export function Table({ table, renderCell }: { table: Tokens.Table } & Drawing): JSX.Element {
  const head = useRef<HTMLTableSectionElement>(null);
  const [measured, setMeasured] = useState<number[]>();
  const fixed = useContext(Streaming) && table.rows.length > GROUP_LENGTH;
  useLayoutEffect(() => {
    const cells = fixed ? [...(head.current?.querySelectorAll('th') ?? [])] : undefined;
    setMeasured(cells?.map((cell) => Math.ceil(cell.getBoundingClientRect().width)));
  }, [fixed]);
  // A hidden panel measures nothing.
  const drawing = { renderCell, widths: fixed && measured?.every(Boolean) ? measured : undefined };
  return (
    <div class={drawing.widths ? 'table fixed' : 'table'} tabIndex={0}>
      <table>
        <thead ref={head}>
          <Row cells={table.header} {...drawing} />
        </thead>
        {groupsOf(table.rows).map((items) => (
          <RowGroup items={items} {...drawing} />
        ))}
      </table>
    </div>
  );
}

const RowGroup = memo(
  ({ items, renderCell, widths }: { items: Tokens.TableCell[][] } & Drawing) => (
    <tbody>
      {items.map((cells) => (
        <Row cells={cells} renderCell={renderCell} widths={widths} />
      ))}
    </tbody>
  ),
  sameGroup,
);

const Row = memo(({ cells, renderCell, widths }: { cells: Tokens.TableCell[] } & Drawing) => (
  <tr>
    {cells.map(({ header, align, tokens }, column) =>
      h(
        header ? 'th' : 'td',
        { class: align ?? '', style: widths && { width: `${widths[column]}px` } },
        renderCell(tokens),
      ),
    )}
  </tr>
));
