import type { ToolCall, ToolDefinition } from '../../protocol/tools.ts';
import { buildPrompt, type Built } from '../prompt/request.ts';
import { ProgressWatch } from '../tools/calls/progress.ts';
import { checkCall } from './check-call.ts';
import { notify, type TurnContext } from './context.ts';
import type { Draft } from './generate.ts';
import { reportLeftOut } from './left-out.ts';
import { buildOffering, chooseTools } from './offer.ts';
import { runCalls, type FinishedCall, type PlannedCall } from './run-calls.ts';
import { askConstrained, askForAnswer, askForStep, offeredNames } from './step.ts';
import { summarise } from './summarise.ts';

const MOST_CALLS_IN_A_STEP = 16;
const INVALID_STEPS_BEFORE_GRAMMAR = 2;
const MOST_FAILED_STEPS = 4;

/** Answers the message that the history ends with: model, calls, results, model. Throws what it cannot get round. */
export async function runTurn(context: TurnContext): Promise<void> {
  const wanted = context.noTools ? [] : await chooseTools(context);
  const build = await makeRoom(context, wanted);
  // A greeting in mid-chat keeps the tools in view, for the cache's sake, but gets to call none.
  const reason = wanted.length ? await callTools(context, build, wanted) : '';
  if (reason === undefined) return;
  context.emit({ type: 'reply-discarded' });
  emitReply(context, await askForAnswer(context, build, reason), []);
}

/** Summarises the turns that no longer fit. Returns how to build this turn's requests. */
async function makeRoom(context: TurnContext, wanted: ToolDefinition[]): Promise<() => Built> {
  const { model, instructions, history } = context;
  const { entries } = history();
  const withTools = !context.noTools;
  const { droppedThrough } = buildPrompt(history(), model, instructions, withTools);
  if (droppedThrough && (await summarise(context, droppedThrough))) {
    notify(
      context,
      'left-out',
      'To fit its window, the model now sees a summary of the oldest messages.',
      'Set a larger window to keep more.',
    );
  }
  const earlier = history().entries.slice(0, -1);
  let last =
    entries.length > 1
      ? attempt(() => buildPrompt({ ...history(), entries: earlier }, model, instructions, withTools))
      : undefined;
  return () => {
    const built = withTools ? buildOffering(context, wanted) : buildPrompt(history(), model, instructions, false);
    reportLeftOut(context, built, last);
    return (last = built);
  };
}

function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** Runs steps until the model answers, or else returns why it has to answer now. */
async function callTools(
  context: TurnContext,
  build: () => Built,
  wanted: ToolDefinition[],
): Promise<string | undefined> {
  const watch = new ProgressWatch();
  let failed: FinishedCall[][] = [];
  for (let step = 0; step < context.maxSteps; step++) {
    const invalid = failed
      .map((calls) => calls.filter(({ outcome }) => outcome === 'invalid'))
      .filter((calls) => calls.length);
    const meant = invalid.at(-1)?.[0]?.tool;
    const draft =
      invalid.length >= INVALID_STEPS_BEFORE_GRAMMAR
        ? await askConstrained(context, build, meant && [meant.definition], 'That call was not valid.')
        : await askForStep(context, build);
    if (!draft.calls.length) {
      if (!draft.text.trim()) return '';
      emitReply(context, draft, []);
      return undefined;
    }
    const built = build();
    const planned = plan(context, draft, built, watch);
    if (!planned.length) return 'That call would bring nothing new.';
    emitReply(
      context,
      draft,
      planned.map(({ call }) => call),
    );
    const finished = await runCalls(context, planned, built.pageTokens, (found) => wanted.push(...found));
    context.signal.throwIfAborted();
    for (const { call, tool, outcome, output } of finished) {
      if (outcome !== 'invalid') watch.record(call, output.text);
      // The model guessed at a tool that it had not been shown.
      else if (tool) wanted.push(tool.definition);
    }
    if (
      context.singleTurn &&
      finished.some(({ outcome, tool }) => outcome !== 'invalid' && tool?.name !== 'find_tools')
    )
      return '';
    failed = finished.some(({ outcome }) => outcome === 'ok') ? [] : [...failed, finished];
    if (failed.length >= MOST_FAILED_STEPS) return 'The calls keep failing.';
  }
  const message = `The model reached the limit of ${context.maxSteps} steps, and answers with what it has.`;
  notify(context, 'step-limit', message, 'Ask it to go on, or raise the step limit.');
  return 'There are no more tool calls.';
}

/** The draft's calls, checked, without those that would only repeat. */
function plan(context: TurnContext, draft: Draft, built: Built, watch: ProgressWatch): PlannedCall[] {
  const offered = offeredNames(built);
  const checked = draft.calls.map((written) => checkCall(written, context.catalogue, offered));
  const distinct = new Map(checked.map((one) => [JSON.stringify([one.call.name, one.call.arguments]), one]));
  return [...distinct.values()]
    .filter(({ call, tool, error }) => error || watch.verdict({ ...call, id: '' }, tool?.readOnly ?? false) === 'run')
    .slice(0, context.singleTurn ? 1 : MOST_CALLS_IN_A_STEP)
    .map((one) => ({ ...one, call: { id: context.nextCallId(), ...one.call } }));
}

function emitReply(context: TurnContext, { text, thinking, stats, cut }: Draft, calls: ToolCall[]): void {
  context.emit({ type: 'reply', text: text.trim(), thinking: thinking.trim(), calls, stats });
  if (cut === 'length' && !calls.length) {
    notify(
      context,
      'reply-cut-off',
      'The answer was cut off at the token limit.',
      'Ask the model to go on, or set a larger window.',
    );
  }
}
