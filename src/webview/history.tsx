import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { ChatSummary } from '../protocol/status.ts';
import { IconButton, isEnter } from './controls.tsx';
import { formatWhen } from './format.ts';
import { post } from './store.ts';

const MAX_TITLE_CHARS = 200;

export function History({ chats, current }: { chats: ChatSummary[]; current: string }): JSX.Element {
  const [query, setQuery] = useState('');
  const search = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => search.current?.focus(), []);
  const close = (): void => post({ type: 'dismiss', what: 'history' });
  return (
    <section class="history" aria-label="Chat history" onKeyDown={({ key }) => key === 'Escape' && close()}>
      <header>
        <IconButton icon="arrow-left" label="Back to the chat" onClick={close} />
        <input
          ref={search}
          aria-label="Search chats"
          placeholder="Search chats"
          maxLength={MAX_TITLE_CHARS}
          onInput={({ currentTarget: { value } }) => {
            setQuery(value);
            post({ type: 'search-chats', query: value });
          }}
        />
      </header>
      {chats.length === 0 && (
        <p role="status">{query ? 'No chat has these words.' : 'No chats in this workspace yet.'}</p>
      )}
      <ul>
        {chats.map((chat) => (
          <Row key={chat.id} chat={chat} current={chat.id === current} onRenamed={() => search.current?.focus()} />
        ))}
      </ul>
    </section>
  );
}

function Row({ chat, current, onRenamed }: { chat: ChatSummary; current: boolean; onRenamed(): void }): JSX.Element {
  const { id, title, updatedAt } = chat;
  const [renaming, setRenaming] = useState(false);
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    input.current?.focus();
    input.current?.select();
  }, [renaming]);

  // Leaving the field saves it, as in the Explorer.
  const save = (): void => {
    const typed = input.current?.value.trim();
    if (typed && typed !== title) post({ type: 'rename-chat', id, title: typed });
    setRenaming(false);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === 'Escape' && input.current) input.current.value = title;
    else if (!isEnter(event)) return;
    event.stopPropagation();
    onRenamed();
  };

  return renaming ? (
    <li>
      <input
        ref={input}
        aria-label="Chat title"
        defaultValue={title}
        maxLength={MAX_TITLE_CHARS}
        onKeyDown={onKeyDown}
        onBlur={save}
      />
    </li>
  ) : (
    <li class={current ? 'current' : ''}>
      <button class="open" title={title} aria-current={current} onClick={() => post({ type: 'open-chat', id })}>
        <span class="clipped">{title || 'Untitled chat'}</span>
        <span class="detail">{formatWhen(updatedAt)}</span>
      </button>
      <span class="actions">
        <IconButton icon="edit" label="Rename" onClick={() => setRenaming(true)} />
        <IconButton icon="export" label="Export as Markdown" onClick={() => post({ type: 'export-chat', id })} />
        <IconButton icon="trash" label="Delete" onClick={() => post({ type: 'delete-chat', id })} />
      </span>
    </li>
  );
}
