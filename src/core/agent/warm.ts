import { isDeepStrictEqual } from 'node:util';
import type { StoredEvent, UserMessage } from '../../protocol/events.ts';
import { foldHistory } from '../prompt/history.ts';
import type { Built } from '../prompt/request.ts';
import type { Setup } from './context.ts';
import { buildOffering, chooseTools, withUsableTools } from './offer.ts';

const WORTH_READING = 8;
const SETTLED_AFTER_WORDS = 4;

/** The first request that this message would make, without adding anything to the chat. */
export async function previewRequest(
  setup: Setup,
  events: StoredEvent[],
  message: UserMessage,
  signal: AbortSignal,
): Promise<Built> {
  const imagined: StoredEvent[] = [...events, { type: 'turn-started', turn: 'draft', at: '', model: '', message }];
  const context = {
    ...setup,
    signal,
    history: () => withUsableTools(foldHistory(imagined), setup),
    emit: (event: unknown) => void imagined.push(event as StoredEvent),
  };
  return buildOffering(context, (await chooseTools(context)).tools);
}

/** Has Ollama load the model and read into its cache the request that a draft would make. */
export async function readDraftAhead(
  setup: Setup,
  events: StoredEvent[],
  draft: UserMessage,
  signal: AbortSignal,
): Promise<void> {
  const { model } = setup;
  const preview = (text: string): Promise<Built> => previewRequest(setup, events, { ...draft, text }, signal);
  const { prompt, offered } = await preview(draft.text.trimEnd());
  // Reading the wrong tools takes seconds and evicts the right ones, so in mid-sentence the choice has to have settled.
  if (draft.text.endsWith(' ')) {
    const words = draft.text.trim().split(' ');
    if (words.length < SETTLED_AFTER_WORDS) return;
    if (!isDeepStrictEqual(offered, (await preview(words.slice(0, -1).join(' '))).offered)) return;
  }
  await model.residence();
  if (model.unreadTokens(prompt) < WORTH_READING) return;
  // To some versions of Ollama, 0 tokens means no limit.
  await model.record(prompt, await model.client.complete(model.request(prompt, { num_predict: 1 }), signal));
}
