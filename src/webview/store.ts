import { useLayoutEffect, useState } from 'preact/hooks';
import { initialState, type PanelRequest, type PanelState, type PanelUpdate } from '../protocol/panel.ts';
import { applyEvent, type Turn } from '../protocol/transcript.ts';

/** What the user has typed and the model has not yet seen. It outlives a reload. */
interface Unsent {
  queued: string[];
  draft: string;
}

declare function acquireVsCodeApi(): {
  postMessage(request: PanelRequest): void;
  getState(): Unsent | undefined;
  setState(state: Unsent): void;
};

interface View {
  /** Empty until the first snapshot. */
  chat: string;
  turns: Turn[];
  more: boolean;
  state: PanelState;
}

const vscode = acquireVsCodeApi();
const listeners = new Set<(update: PanelUpdate) => void>();
const unsent = vscode.getState();
let draft = unsent ? [...unsent.queued, unsent.draft].filter(Boolean).join('\n') : '';
let view: View = { chat: '', turns: [], more: false, state: initialState() };

window.addEventListener('message', ({ data }: MessageEvent<PanelUpdate>) => {
  view = fold(view, data);
  if (data.type === 'state' && data.change.queue) saveDraft(draft);
  for (const listener of listeners) listener(data);
});

function fold(view: View, update: PanelUpdate): View {
  switch (update.type) {
    case 'snapshot':
      return update;
    case 'earlier':
      return { ...view, turns: [...update.turns, ...view.turns], more: update.more };
    case 'state':
      return { ...view, state: { ...view.state, ...update.change } };
    case 'events': {
      const transcript = { title: '', turns: [...view.turns] };
      for (const event of update.events) applyEvent(transcript, event);
      return { ...view, turns: transcript.turns };
    }
    default:
      return view;
  }
}

export const post = (request: PanelRequest): void => vscode.postMessage(request);
export const savedDraft = (): string => draft;

export function saveDraft(text: string): void {
  draft = text;
  vscode.setState({ queued: view.state.queue.map((queued) => queued.text), draft });
}

export function onUpdate(listener: (update: PanelUpdate) => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function useUpdates(listener: (update: PanelUpdate) => void): void {
  useLayoutEffect(() => onUpdate(listener));
}

export function useView(): View {
  const [current, setCurrent] = useState(view);
  useUpdates(() => setCurrent(view));
  return current;
}
