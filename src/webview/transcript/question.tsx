import type { JSX } from 'preact';
import { memo } from 'preact/compat';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { UserMessage } from '../../protocol/events.ts';
import { MAX_MESSAGE_CHARS } from '../../protocol/panel.ts';
import { ChipLabel, focusInput, IconButton, isEnter } from '../controls.tsx';
import { post } from '../store.ts';

const FOLDED_CHARS = 600;

interface Props {
  turn: string;
  message: UserMessage;
  editable: boolean;
  last: boolean;
}

export const Question = memo(({ turn, message: { text, attachments = [] }, editable, last }: Props) => {
  const [editing, setEditing] = useState(false);
  const [unfolded, setUnfolded] = useState(false);
  const folded = !unfolded && text.length > FOLDED_CHARS;
  if (editing) {
    const close = (): void => {
      setEditing(false);
      focusInput();
    };
    return <Editor turn={turn} message={{ text }} editable={editable} last={last} onClose={close} />;
  }
  return (
    <div class="question">
      <h2 class="spoken">You asked</h2>
      <div class="row">
        <IconButton icon="edit" label="Edit and resend" disabled={!editable} onClick={() => setEditing(true)} />
        <p class="bubble">
          {folded ? `${text.slice(0, FOLDED_CHARS)}… ` : text}
          {folded && (
            <button class="link" onClick={() => setUnfolded(true)}>
              Show all
            </button>
          )}
        </p>
      </div>
      {attachments.length > 0 && (
        <ul class="chips" aria-label="Attached">
          {attachments.map(({ label, image }) => (
            <li class="chip" title={label}>
              <ChipLabel icon={image ? 'file-media' : 'attach'} label={label} />
            </li>
          ))}
        </ul>
      )}
    </div>
  );
});

function Editor({ turn, message, editable, last, onClose }: Props & { onClose(): void }): JSX.Element {
  const [draft, setDraft] = useState(message.text);
  const input = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => input.current?.focus(), []);
  const sendable = editable && draft.trim() !== '';
  const resend = (): void => {
    if (!sendable) return;
    post({ type: 'resend', turn, text: draft.trim() });
    onClose();
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (isEnter(event)) resend();
    else if (event.key === 'Escape') onClose();
    else return;
    event.preventDefault();
  };
  return (
    <div class="question-editor">
      <div class="input-box">
        <textarea
          ref={input}
          aria-label="Edited question"
          rows={2}
          maxLength={MAX_MESSAGE_CHARS}
          value={draft}
          onInput={(event) => setDraft(event.currentTarget.value)}
          onKeyDown={onKeyDown}
        />
      </div>
      {!last && <p class="detail">Resending removes the messages after this one.</p>}
      <div class="buttons">
        <button class="button" disabled={!sendable} onClick={resend}>
          Resend
        </button>
        <button class="button secondary" onClick={onClose}>
          Cancel
        </button>
      </div>
    </div>
  );
}
