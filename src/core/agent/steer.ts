// Some small models were taught to write calls and nothing else. While they can see tools they never answer, take no
// notice of an error, and go on calling with made-up arguments. So the host decides for them when the calling is over.
import type { Built } from '../prompt/request.ts';
import { checkCall } from './check-call.ts';
import type { TurnContext } from './context.ts';
import type { Draft } from './generate.ts';
import type { FinishedCall } from './run-calls.ts';
import { askConstrained, askForStep, offeredNames } from './step.ts';

const NO_CALL: Draft = { text: '', thinking: '', calls: [] };

/** The next calls of such a model. None means that it is time for the answer. */
export async function askSteered(context: TurnContext, build: () => Built, done: FinishedCall[]): Promise<Draft> {
  const used = new Set(done.filter(({ outcome }) => outcome !== 'invalid').map(({ call }) => call.name));
  const giveUp = (content: string): boolean =>
    /^\s*[^\s<[{`]/.test(content) || used.has(/"name":\s*"([^"]+)"/.exec(content)?.[1] ?? '');
  const draft = await askForStep(context, build, giveUp);
  const offered = offeredNames(build());
  const checked = draft.calls.map((call) => checkCall(call, context.catalogue, offered));
  const invalid = checked.findIndex(({ error }) => error);
  if (invalid < 0) return { ...draft, text: '' };
  // Calls that follow a wrong one may rest on it.
  if (invalid > 0) return { ...draft, text: '', calls: draft.calls.slice(0, invalid) };
  if (done.length) return NO_CALL;
  const meant = checked[0]?.tool;
  return { ...(await askConstrained(context, build, meant && [meant.definition], '')), text: '' };
}
