import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Completion } from '../../protocol/panel.ts';
import { Icon, isEnter } from '../controls.tsx';
import { post, useUpdates } from '../store.ts';

interface Suggestions {
  items: Completion[];
  selected: number;
  accept(item: Completion): void;
  /** True when the key was meant for the list. */
  takeKey(event: KeyboardEvent): boolean;
}

export function useSuggestions(query: string | undefined, accept: (item: Completion) => void): Suggestions {
  const [answer, setAnswer] = useState({ query: '', items: [] as Completion[] });
  const [selected, setSelected] = useState(0);
  const [dismissed, setDismissed] = useState(false);
  useUpdates((update) => update.type === 'completions' && setAnswer(update));
  useLayoutEffect(() => {
    if (query) post({ type: 'complete', query });
    else setAnswer({ query: '', items: [] });
    setSelected(0);
    setDismissed(false);
  }, [query]);

  // The last list stays up while the next is on its way, so that it does not flicker.
  const items = query && query[0] === answer.query[0] && !dismissed ? answer.items : [];
  const takeKey = (event: KeyboardEvent): boolean => {
    const item = items[selected];
    if (!item || event.isComposing) return false;
    // A command that is typed out in full is sent, not completed.
    if (isEnter(event) && query?.startsWith('/') && (item.insert === query || answer.query !== query)) return false;
    if (event.key === 'ArrowDown') setSelected((selected + 1) % items.length);
    else if (event.key === 'ArrowUp') setSelected((selected + items.length - 1) % items.length);
    else if (event.key === 'Escape') setDismissed(true);
    else if (!isEnter(event) && (event.key !== 'Tab' || event.shiftKey)) return false;
    else if (answer.query === query) accept(item);
    return true;
  };
  return { items, selected, accept, takeKey };
}

export function SuggestionList({ items, selected, accept }: Suggestions): JSX.Element {
  const list = useRef<HTMLUListElement>(null);
  useLayoutEffect(() => void list.current?.children[selected]?.scrollIntoView({ block: 'nearest' }), [selected, items]);
  return (
    <ul
      ref={list}
      id="suggestions"
      class="suggestions popup"
      role="listbox"
      aria-label="Suggestions"
      tabIndex={0}
      onMouseDown={(event) => event.preventDefault()}
    >
      {items.map((item, index) => (
        <li
          id={`suggestion-${index}`}
          role="option"
          aria-selected={index === selected}
          title={item.detail}
          onClick={() => accept(item)}
        >
          {item.icon && <Icon name={item.icon} />}
          <span class="clipped">{item.label}</span>
          <span class="detail clipped">{item.detail}</span>
        </li>
      ))}
    </ul>
  );
}
