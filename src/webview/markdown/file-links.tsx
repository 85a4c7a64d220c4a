import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { onUpdate, post } from '../store.ts';

// Bounded throughout, so a long run of word characters costs linear time.
const LOOKS_LIKE_FILE =
  /(?<![\p{L}\d_@./\\-])((?:[A-Za-z]:)?[\p{L}\d_@./\\-]{1,300}\.[A-Za-z]\w{0,9}(?:(?::|#L)\d{1,7}(?:[-:]L?\d{1,7})?)?)(?!\w)/u;
const MAX_CHARS = 400;
const ASK_MS = 150;

const files = new Set<string>();
const unconfirmed = new Map<() => void, string>();
const toAsk = new Set<string>();
let timer: number | undefined;

onUpdate((update) => {
  if (update.type === 'snapshot') files.clear();
  if (update.type !== 'located') return;
  for (const text of update.texts) files.add(text);
  for (const [confirm, text] of unconfirmed) if (files.has(text)) confirm();
});

function ask(text: string): void {
  toAsk.add(text);
  timer ??= setTimeout(() => {
    post({ type: 'locate', texts: [...toAsk] });
    toAsk.clear();
    timer = undefined;
  }, ASK_MS);
}

export function withFileLinks(text: string): ComponentChildren {
  return text
    .split(LOOKS_LIKE_FILE)
    .map((piece, index) => (index % 2 ? <FileLink text={piece}>{piece}</FileLink> : piece));
}

/** Plain text until the extension says that `text` names a file in the workspace. */
export function FileLink({ text, children }: { text: string; children: ComponentChildren }): JSX.Element {
  const [, setConfirmed] = useState('');
  const isFile = files.has(text);
  useEffect(() => {
    if (isFile || text.length > MAX_CHARS) return;
    const confirm = (): void => setConfirmed(text);
    unconfirmed.set(confirm, text);
    ask(text);
    return () => void unconfirmed.delete(confirm);
  }, [text, isFile]);

  if (!isFile) return <span>{children}</span>;
  const open = (event: Event): void => {
    event.stopPropagation();
    post({ type: 'open-file', text });
  };
  return (
    <span
      class="link"
      role="link"
      tabIndex={0}
      title={`Open ${text}`}
      onClick={open}
      onKeyDown={(event) => event.key === 'Enter' && open(event)}
    >
      {children}
    </span>
  );
}
