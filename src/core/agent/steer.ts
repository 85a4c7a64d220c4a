// Some small models were taught to write calls and nothing else. While they can see tools they never answer, take no
// notice of an error, and go on calling with made-up arguments. So the host decides for them when the calling is over.
import type { UserEntry } from '../prompt/history.ts';
import { buildPrompt, type Built } from '../prompt/request.ts';
import { gistOf, THEN } from '../tools/selection/message.ts';
import { checkCall } from './check-call.ts';
import type { TurnContext } from './context.ts';
import type { Draft } from './generate.ts';
import { ground } from './grounding.ts';
import { isProse, lookUp } from './look-up.ts';
import type { FinishedCall } from './run-calls.ts';
import { askConstrained, askForStep, offeredNames } from './step.ts';

const REFERS_BACK = /\b(it|that|them|the (result|answer|sum|total|product))\b/i;
const MOST_RESULT_CHARS = 2000;

/** The next calls of such a model. None means that it is time for the answer. */
export async function askSteered(context: TurnContext, build: () => Built, done: FinishedCall[][]): Promise<Draft> {
  const question = gistOf(context.history().userTexts.at(-1) ?? '');
  const stages = stagesOf(question, done[0]?.map(({ call }) => call) ?? []);
  const reached = done.filter((calls) => calls.some(({ outcome }) => outcome !== 'error')).length;
  // One step for each stage of the request, and one more after a failed read. After a failed write it would only guess.
  const wroteInVain = done.flat().some(({ outcome, tool }) => outcome !== 'ok' && !tool?.readOnly);
  if (reached >= stages.length || done.length > stages.length || wroteInVain)
    return { text: '', thinking: '', calls: [] };
  const draft = await (reached
    ? askForStage(context, build, stages[reached] ?? '')
    : askForCalls(context, build, done.flat()));
  // The calls for later stages were written before the results that they need.
  const due =
    reached < (reached ? stages : stagesOf(question, draft.calls)).length - 1 ? draft.calls.slice(0, 1) : draft.calls;
  const offered = offeredNames(build());
  const calls = (
    await Promise.all(due.map((call) => ground(checkCall(call, context.catalogue, offered), context)))
  ).flat();
  return { ...draft, text: '', calls: calls.length ? calls : await lookUp(context) };
}

/** "Do it for A, then for B" is one stage, which shows in first calls that are all of one tool. */
function stagesOf(question: string, firstCalls: { name: string }[]): string[] {
  const stages = question.split(THEN);
  const repeats = firstCalls.length > 1 && firstCalls.every(({ name }) => name === firstCalls[0]?.name);
  return repeats && !stages.slice(1).some((stage) => REFERS_BACK.test(stage)) ? [question] : stages;
}

/** Puts the stage as a question of its own: with the earlier calls in view, the model would only imitate them. */
function askForStage(context: TurnContext, build: () => Built, stage: string): Promise<Draft> {
  const { history, model, instructions } = context;
  const last = history().entries.at(-1);
  const result = last?.kind === 'step' ? (last.calls.at(-1)?.output?.text ?? '') : '';
  const text = `Take ${result.slice(0, MOST_RESULT_CHARS)} and ${stage.trim()}`;
  const alone: UserEntry = {
    kind: 'user',
    turn: '',
    ids: [],
    message: { text },
    tools: build().offered.slice(history().head.length),
  };
  return askForCalls(context, () => buildPrompt({ ...history(), entries: [alone] }, model, instructions, true), []);
}

async function askForCalls(context: TurnContext, build: () => Built, failed: FinishedCall[]): Promise<Draft> {
  const used = new Set(failed.map(({ call }) => call.name));
  const isAgain = (content: string): boolean => used.has(/"name":\s*"([^"]+)"/.exec(content)?.[1] ?? '');
  const draft = await askForStep(context, build, {
    giveUp: (content) => isProse(content) || isAgain(content),
    quiet: true,
  });
  const offered = offeredNames(build());
  const checked = draft.calls.map((call) => checkCall(call, context.catalogue, offered));
  const invalid = checked.findIndex(({ error }) => error);
  if (invalid < 0) return draft;
  // Calls that follow a wrong one may rest on it.
  if (invalid > 0 || failed.length) return { ...draft, calls: draft.calls.slice(0, invalid) };
  const meant = checked[0]?.tool;
  return askConstrained(context, build, meant && [meant.definition], '');
}
