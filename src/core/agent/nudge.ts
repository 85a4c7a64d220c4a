import type { Built } from '../prompt/request.ts';
import { isSame } from '../tools/calls/progress.ts';
import type { Offer } from '../tools/catalogue.ts';
import { onlyAsks } from '../tools/selection/message.ts';
import { checkCall } from './check-call.ts';
import type { TurnContext } from './context.ts';
import type { Draft } from './generate.ts';
import { guessedIn } from './grounding.ts';
import type { FinishedCall } from './run-calls.ts';
import { askConstrained, offeredNames } from './step.ts';
import { errorOf, looks, whyTooSoon } from './too-soon.ts';

const FORBIDS = /\b(never|not|no|without)\b|n['’]t\b/i;

/** When an answer came too soon, asks for a call under a grammar. The answer stands unless that call is new and sound. */
export async function nudge(
  context: TurnContext,
  build: () => Built,
  answer: Draft,
  offer: Offer,
  made: FinishedCall[],
): Promise<Draft | undefined> {
  const reason = whyTooSoon(answer.text, context, offer, made);
  if (!reason) return undefined;
  const draft = await askConstrained(context, build, reason.tools, reason.note, opensAnswer).catch(() => undefined);
  context.signal.throwIfAborted();
  const [checked] = draft?.calls.map((call) => checkCall(call, context.catalogue, offeredNames(build()))) ?? [];
  if (!checked?.tool || checked.error || guessedIn(checked, context).length) return undefined;
  if (made.some(({ call }) => isSame(call, checked.call))) return undefined;
  const { name } = checked.tool;
  if (!offer.fitting.some((tool) => tool.name === name) && !made.some(({ call }) => call.name === name))
    return undefined;
  if (looks(checked.tool)) return draft;
  // A change has to be asked for and not yet made. A model that asks back may lack what only the user knows.
  const question = context.history().userTexts.at(-1) ?? '';
  const unwanted = onlyAsks(question) || FORBIDS.test(question) || answer.text.trimEnd().endsWith('?');
  return unwanted || made.some((one) => one.call.name === name && errorOf(one) === undefined) ? undefined : draft;
}

function opensAnswer(json: string): boolean {
  return /^\s*\{\s*"answer/.test(json);
}
