import type { ToolCall } from '../../protocol/tools.ts';
import type { Built } from '../prompt/request.ts';
import { ProgressWatch } from '../tools/calls/progress.ts';
import type { Offer } from '../tools/catalogue.ts';
import { FIND_TOOLS } from '../tools/meta-tools.ts';
import type { AmendedCall } from './check-call.ts';
import { notify, type TurnContext } from './context.ts';
import type { Draft } from './generate.ts';
import { isNeedlessRefusal } from './judge-reply.ts';
import { leadsToNoCall, lookUp, wanders } from './look-up.ts';
import { nudge } from './nudge.ts';
import { chooseTools } from './offer.ts';
import { planCalls } from './plan-calls.ts';
import { makeRoom } from './room.ts';
import { runCalls, type FinishedCall, type PlannedCall } from './run-calls.ts';
import { secondTry } from './second-try.ts';
import { askSteered } from './steer.ts';
import { askConstrained, askForAnswer, askForStep, attemptStep } from './step.ts';

const INVALID_STEPS_BEFORE_GRAMMAR = 2;
const MOST_NUDGES = 3;
const MOST_FAILED_STEPS = 4;

/** Answers the message that the history ends with: model, calls, results, model. Throws what it cannot get round. */
export async function runTurn(context: TurnContext): Promise<void> {
  // What one chat's text taught about the window need not hold for the next.
  if (context.history().userTexts.length === 1) context.model.forgetLimits();
  const offer = context.noTools ? { tools: [], fitting: [] } : await chooseTools(context);
  const build = await makeRoom(context, offer.tools);
  const answer = offer.tools.length ? await callTools(context, build, offer) : undefined;
  const refused = answer !== undefined && isNeedlessRefusal(answer, context);
  if (answer && !refused) return emitReply(context, answer);
  context.emit({ type: 'reply-discarded' });
  emitReply(context, await askForAnswer(context, build, refused));
}

/** Runs steps until the model answers. Returns nothing when it has to be told to. */
async function callTools(context: TurnContext, build: () => Built, offer: Offer): Promise<Draft | undefined> {
  const { tools: wanted } = offer;
  const watch = new ProgressWatch();
  const steps: FinishedCall[][] = [];
  let nudges = context.model.callsOnly ? 0 : MOST_NUDGES;
  while (steps.length < context.maxSteps) {
    let draft = await askNext(context, build, steps);
    const nudged = !draft.calls.length && nudges > 0 && (await nudge(context, build, draft, offer, steps.flat()));
    if (nudged) {
      context.emit({ type: 'reply-discarded' });
      draft = nudged;
      nudges--;
    }
    if (!draft.calls.length) return draft.text.trim() ? draft : undefined;
    const built = build();
    const planned = planCalls(context, draft.calls, built, watch);
    // The first time the model is told, and may go on to something else.
    if (planned.every(({ repeat }) => repeat) && steps.flat().some(({ repeat }) => repeat)) {
      notify(
        context,
        'no-progress',
        'The model kept repeating a call, so it was asked to answer.',
        'Ask it to go on if something is missing.',
      );
      return undefined;
    }
    emitReply(context, draft, planned);
    const finished = await runCalls(context, planned, built.pageTokens, (found) => wanted.push(...found));
    context.signal.throwIfAborted();
    steps.push(finished);
    for (const { call, tool, outcome, output } of finished) {
      if (outcome !== 'invalid') watch.record(call, output.text);
      // The model may have guessed at a tool that it was never shown.
      else if (tool) wanted.push(tool.definition);
    }
    const acted = finished.some(({ outcome, call }) => outcome !== 'invalid' && call.name !== FIND_TOOLS.name);
    if ((context.singleTurn && acted) || failing(steps).length >= MOST_FAILED_STEPS) return undefined;
  }
  const message = `The model reached the limit of ${context.maxSteps} steps, and answers with what it has.`;
  notify(context, 'step-limit', message, 'Ask it to go on, or raise the step limit.');
  return undefined;
}

async function askNext(context: TurnContext, build: () => Built, steps: FinishedCall[][]): Promise<Draft> {
  if (context.model.callsOnly) return askSteered(context, build, steps);
  if (!steps.length) return askOrMake(context, build, await lookUp(context));
  const invalid = failing(steps).flatMap(
    (calls) => calls.find(({ outcome, repeat }) => outcome === 'invalid' && !repeat) ?? [],
  );
  if (invalid.length < INVALID_STEPS_BEFORE_GRAMMAR) return askOrMake(context, build, await secondTry(context, steps));
  const meant = invalid.at(-1)?.tool;
  return askConstrained(context, build, meant && [meant.definition], 'That call was not valid.');
}

/** The model's own calls, or else those that are `due`. */
async function askOrMake(context: TurnContext, build: () => Built, due: AmendedCall[]): Promise<Draft> {
  if (!due.length) return askForStep(context, build);
  // Whatever the model says before it has looked is a guess, so it is not shown.
  const draft = await attemptStep(context, build, { giveUp: leadsToNoCall, quiet: true });
  if (draft.calls.length && !wanders(draft.calls, due)) return draft;
  context.emit({ type: 'reply-discarded' });
  return { text: '', thinking: draft.thinking, calls: due };
}

/** The steps since the last one in which a call worked. */
function failing(steps: FinishedCall[][]): FinishedCall[][] {
  return steps.slice(steps.findLastIndex((calls) => calls.some(({ outcome }) => outcome === 'ok')) + 1);
}

function emitReply(context: TurnContext, { text, thinking, stats, cut }: Draft, planned: PlannedCall[] = []): void {
  const calls: ToolCall[] = planned.map(({ call }) => call);
  context.emit({ type: 'reply', text: text.trim(), thinking: thinking.trim(), calls, stats });
  if (cut === 'length' && !calls.length) {
    const remedy = 'Ask the model to go on, or set a larger window.';
    notify(context, 'reply-cut-off', 'The answer was cut off at the token limit.', remedy);
  }
}
