import type { StoredEvent, UserMessage } from '../../protocol/events.ts';
import type { Prompt } from '../ollama/model.ts';
import { foldHistory } from '../prompt/history.ts';
import type { Built } from '../prompt/request.ts';
import type { Setup } from './context.ts';
import { buildOffering, chooseTools, withUsableTools } from './offer.ts';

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
  return buildOffering(context, await chooseTools(context));
}

/** Has Ollama load the model and read a prompt into its cache. */
export async function readAhead({ model }: Setup, prompt: Prompt, signal: AbortSignal): Promise<void> {
  await model.residence();
  if (model.unreadTokens(prompt) < WORTH_READING) return;
  // To some versions of Ollama, 0 tokens means no limit.
  await model.record(prompt, await model.client.complete(model.request(prompt, { num_predict: 1 }), signal));
}

const WORTH_READING = 8;
