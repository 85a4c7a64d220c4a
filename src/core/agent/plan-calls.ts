import { isSmall } from '../ollama/model-info.ts';
import type { Built } from '../prompt/request.ts';
import type { ProgressWatch } from '../tools/calls/progress.ts';
import { checkCall, type AmendedCall, type CheckedCall } from './check-call.ts';
import type { TurnContext } from './context.ts';
import { guessedIn, withPathsAsTyped } from './grounding.ts';
import type { PlannedCall } from './run-calls.ts';
import { offeredNames } from './step.ts';

const MOST_CALLS_IN_A_STEP = 16;
const ASKS_FOR_REPEATS = /\b(twice|(\d+|two|three|four|five|six|seven|eight|nine|ten) times(?! \d))\b/i;

/** Checks a reply's calls. One that may not run gets the reason, which the model and the user both read. */
export function planCalls(
  context: TurnContext,
  written: AmendedCall[],
  built: Built,
  watch: ProgressWatch,
): PlannedCall[] {
  const offered = offeredNames(built);
  const repeatsWanted = ASKS_FOR_REPEATS.test(context.history().userTexts.at(-1) ?? '');
  // Only once, since made-up values may be what the user wants.
  const doubts = isSmall(context.model.info) && context.history().entries.at(-1)?.kind === 'user';
  const checked = written
    .slice(0, context.singleTurn ? 1 : undefined)
    .map((call) => checkCall(withPathsAsTyped(call, context), context.catalogue, offered));
  return (repeatsWanted ? checked : withoutEchoes(checked)).map((one, index): PlannedCall => {
    const call = { id: context.nextCallId(), ...one.call };
    if (index >= MOST_CALLS_IN_A_STEP)
      return { ...one, call, error: `Not run: a step has at most ${MOST_CALLS_IN_A_STEP} calls. Call it again.` };
    const guessed = doubts && !one.error ? guessedIn(one, context).join(', ') : '';
    if (guessed)
      return { ...one, call, error: `Not run: the user gave no ${guessed}. Ask for it, or answer without this tool.` };
    const repeat = !one.error && watch.verdict(call, one.tool?.readOnly ?? false) === 'repeat' && !repeatsWanted;
    return repeat
      ? { ...one, call, repeat, error: 'Not run: you have already made this call. Use its result.' }
      : { ...one, call };
  });
}

/** The same call twice in one reply is one call, unless another that writes lies between. */
function withoutEchoes(checked: CheckedCall[]): CheckedCall[] {
  const sinceWrite = new Set<string>();
  return checked.filter(({ call, tool }) => {
    const key = JSON.stringify([call.name, call.arguments]);
    if (sinceWrite.has(key)) return false;
    if (tool && !tool.readOnly) sinceWrite.clear();
    return sinceWrite.add(key);
  });
}
