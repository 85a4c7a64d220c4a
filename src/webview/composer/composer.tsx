import type { JSX } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { MAX_MESSAGE_CHARS, type Completion, type PanelState } from '../../protocol/panel.ts';
import type { Problem } from '../../protocol/problem.ts';
import { focusInput, IconButton, isEnter } from '../controls.tsx';
import { ProblemBox } from '../problem-box.tsx';
import { post, savedDraft, saveDraft, useUpdates } from '../store.ts';
import { Chips, Queue } from './lists.tsx';
import { pasteImages } from './paste.ts';
import { ModelPicker, ModePicker, ThinkingPicker } from './pickers.tsx';
import { SuggestionList, useSuggestions } from './suggestions.tsx';
import { findTrigger, type Trigger } from './trigger.ts';

const WARM_AFTER_MS = 400;
const TOO_LONG: Problem = {
  code: 'message-too-long',
  message: `A message can have at most ${MAX_MESSAGE_CHARS.toLocaleString('en')} characters.`,
  remedy: 'Save the text in a file and ask about that.',
};

export function Composer({ state, lastText }: { state: PanelState; lastText?: string }): JSX.Element {
  const { busy, readiness, history } = state;
  const input = useRef<HTMLTextAreaElement>(null);
  const warming = useRef<number | undefined>(undefined);
  const [draft, setDraft] = useState(savedDraft);
  const [trigger, setTrigger] = useState<Trigger>();
  const [problem, setProblem] = useState<Problem>();

  const warm = (): void => {
    const text = input.current?.value ?? '';
    if (!text.startsWith('/')) post({ type: 'warm', text });
  };
  const followCaret = ({ value, selectionStart }: HTMLTextAreaElement): void =>
    setTrigger(findTrigger(value, selectionStart));
  const onInput = (field: HTMLTextAreaElement): void => {
    setDraft(field.value);
    saveDraft(field.value);
    setProblem(undefined);
    followCaret(field);
    // At each word, since a steady typist never pauses, and at a pause.
    if (field.value.endsWith(' ')) warm();
    clearTimeout(warming.current);
    if (field.value) warming.current = setTimeout(warm, WARM_AFTER_MS);
  };
  const replace = (text: string, start: number, end: number): void => {
    if (!input.current) return;
    input.current.setRangeText(text, start, end, 'end');
    focusInput();
    onInput(input.current);
  };
  const accept = ({ id, insert }: Completion): void => {
    if (id) post({ type: 'attach', id });
    if (trigger) replace(`${insert} `, trigger.start, trigger.start + trigger.query.length);
  };
  const suggestions = useSuggestions(trigger?.query, accept);
  const suggesting = suggestions.items.length > 0;

  const send = (): void => {
    const text = input.current?.value ?? '';
    if (text.length > MAX_MESSAGE_CHARS) return setProblem(TOO_LONG);
    if (!text.trim()) return;
    post({ type: 'send', text: text.trim() });
    replace('', 0, text.length);
    window.dispatchEvent(new Event('sent'));
  };
  const stop = (): void => {
    post({ type: 'stop' });
    focusInput();
  };
  const mention = (): void => {
    const at = input.current?.selectionEnd ?? 0;
    replace(/\S/.test(draft.charAt(at - 1)) ? ' @' : '@', at, at);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (suggestions.takeKey(event)) event.stopPropagation();
    else if (isEnter(event)) send();
    else if (event.key === 'Escape' && busy && !event.isComposing) stop();
    else if (event.key === 'ArrowUp' && !draft && lastText) replace(lastText, 0, 0);
    else return;
    event.preventDefault();
  };

  useUpdates((update) => {
    if (update.type !== 'compose') return;
    if (update.text) replace(input.current?.value ? `${update.text}\n` : update.text, 0, 0);
    else focusInput();
  });
  useFocusFromEditor(!!history);

  return (
    <div class="composer" hidden={!!history}>
      {problem && <ProblemBox problem={problem} level="warning" onClose={() => setProblem(undefined)} />}
      <Queue queue={state.queue} />
      <div class="input-box">
        {suggesting && <SuggestionList {...suggestions} />}
        <Chips chips={state.chips} />
        <textarea
          ref={input}
          id="message"
          aria-label="Message"
          aria-autocomplete="list"
          aria-controls={suggesting ? 'suggestions' : undefined}
          aria-activedescendant={suggesting ? `suggestion-${suggestions.selected}` : undefined}
          placeholder={busy ? 'Type to queue the next one' : 'Ask Pannier'}
          rows={2}
          value={draft}
          onFocus={warm}
          onBlur={() => setTrigger(undefined)}
          onInput={(event) => onInput(event.currentTarget)}
          onKeyUp={(event) => followCaret(event.currentTarget)}
          onClick={(event) => followCaret(event.currentTarget)}
          onKeyDown={onKeyDown}
          onPaste={(event) => setProblem(pasteImages(event, readiness))}
        />
        <div class="row">
          <IconButton icon="mention" label="Attach context" onClick={mention} />
          <ModePicker singleTurn={state.singleTurn} />
          <ModelPicker state={state} />
          {readiness.kind === 'ready' && readiness.model.thinking && <ThinkingPicker thinking={state.thinking} />}
          <span class="spacer" />
          {busy && <IconButton icon="stop-circle" label="Stop" onClick={stop} />}
          {(!busy || draft) && (
            <IconButton icon="send" label={busy ? 'Queue' : 'Send'} disabled={!draft.trim()} onClick={send} />
          )}
        </div>
      </div>
    </div>
  );
}

/** The input takes the focus when the user gives it to the view, and never by itself: focus loads the model. */
function useFocusFromEditor(hidden: boolean): void {
  useLayoutEffect(() => {
    if (!hidden) focusInput();
  }, [hidden]);
  useEffect(() => {
    // After a click has had its say: one on the transcript is for selecting, not typing.
    const onFocus = (): void => void setTimeout(() => document.activeElement === document.body && focusInput());
    window.addEventListener('focus', onFocus);
    return () => window.removeEventListener('focus', onFocus);
  }, []);
}
