import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { Icon } from './controls.tsx';

export interface MenuItem {
  label: string;
  detail?: string;
  /** Absent for an action that is not one of the choices. */
  checked?: boolean;
  choose(): void;
}

interface Props {
  label: string;
  items: MenuItem[];
  children: ComponentChildren;
  class?: string;
  onOpen?(): void;
}

const MARGIN = 6;

/** A button that drops a list of choices, towards whichever side has more room. */
export function Menu({ label, items, children, class: kind = '', onOpen }: Props): JSX.Element {
  const [open, setOpen] = useState(false);
  const button = useRef<HTMLButtonElement>(null);
  const list = useRef<HTMLDivElement>(null);

  useLayoutEffect(() => {
    if (!list.current || !button.current) return;
    place(list.current, button.current.getBoundingClientRect());
    if (list.current.contains(document.activeElement)) return;
    (list.current.querySelector<HTMLElement>('[aria-checked=true]') ?? list.current.querySelector('button'))?.focus();
  });

  const close = (): void => {
    button.current?.focus();
    setOpen(false);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const buttons = [...(list.current?.querySelectorAll('button') ?? [])];
    const at = buttons.findIndex((item) => item === document.activeElement);
    const next = { ArrowDown: (at + 1) % buttons.length, ArrowUp: at - 1, Home: 0, End: -1 }[event.key];
    if (next !== undefined) buttons.at(next)?.focus();
    else if (event.key === 'Escape' || event.key === 'Tab') close();
    else return;
    event.preventDefault();
  };
  const onFocusOut = ({ relatedTarget }: FocusEvent): void => {
    if (relatedTarget !== button.current && !list.current?.contains(relatedTarget as Node | null)) setOpen(false);
  };
  const toggle = (): void => {
    if (!open) onOpen?.();
    setOpen(!open);
  };

  return (
    <>
      <button
        ref={button}
        class={`tool ${kind}`}
        title={label}
        aria-label={label}
        aria-haspopup="menu"
        aria-expanded={open}
        onClick={toggle}
      >
        {children}
      </button>
      {open && (
        <div ref={list} class="menu popup" role="menu" aria-label={label} onKeyDown={onKeyDown} onFocusOut={onFocusOut}>
          {items.map(({ label, detail, checked, choose }) => (
            <button
              key={label}
              role={checked === undefined ? 'menuitem' : 'menuitemradio'}
              aria-checked={checked}
              onPointerMove={(event) => event.currentTarget.focus()}
              onClick={() => {
                close();
                choose();
              }}
            >
              <Icon name={checked ? 'check' : 'blank'} />
              <span>{label}</span>
              {detail && <span class="detail">{detail}</span>}
            </button>
          ))}
        </div>
      )}
    </>
  );
}

function place(menu: HTMLElement, anchor: DOMRect): void {
  const above = anchor.top > innerHeight - anchor.bottom;
  menu.style.maxHeight = `${(above ? anchor.top : innerHeight - anchor.bottom) - 2 * MARGIN}px`;
  menu.style.left = `${Math.max(MARGIN, Math.min(anchor.left, innerWidth - menu.offsetWidth - MARGIN))}px`;
  menu.style.top = `${above ? anchor.top - menu.offsetHeight - 2 : anchor.bottom + 2}px`;
}
