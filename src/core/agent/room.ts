// Keeping a turn's requests within the window, and telling the user what that leaves out.
import type { ToolDefinition } from '../../protocol/tools.ts';
import { buildPrompt, type Built } from '../prompt/request.ts';
import { notify, type TurnContext } from './context.ts';
import { buildOffering } from './offer.ts';
import { summarise } from './summarise.ts';

/** Summarises the turns that no longer fit. Returns how to build this turn's requests. */
export async function makeRoom(context: TurnContext, wanted: ToolDefinition[]): Promise<() => Built> {
  const { model, instructions, history } = context;
  const withTools = !context.noTools;
  const { droppedThrough } = buildPrompt(history(), model, instructions, withTools);
  // Without a summary those turns are merely left out, so failing to get one must not fail this turn.
  if (droppedThrough && (await summarise(context, droppedThrough).catch(() => context.signal.throwIfAborted()))) {
    tell(context, 'now sees a summary in place of the oldest messages');
  }
  let last = history().userTexts.length > 1 ? lastTurnsRequest(context, withTools) : undefined;
  return () => {
    const built = withTools ? buildOffering(context, wanted) : buildPrompt(history(), model, instructions, false);
    reportLeftOut(context, built, last);
    return (last = built);
  };
}

/** Reports what a request leaves out that the one before did not. */
export function reportLeftOut(context: TurnContext, built: Built, before?: Built): void {
  const fresh = [...new Set([...built.shortened].flatMap(([id, label]) => (before?.shortened.has(id) ? [] : label)))];
  const more = fresh.length > 3 ? ` and ${fresh.length - 3} more` : '';
  if (fresh.length) tell(context, `sees only part of ${fresh.slice(0, 3).join(', ')}${more}`);
  if (built.droppedThrough && built.droppedThrough !== before?.droppedThrough)
    tell(context, 'no longer sees the oldest messages');
  if (built.instructionsCut && !before?.instructionsCut) tell(context, 'sees only the start of AGENTS.md');
}

function lastTurnsRequest({ history, model, instructions }: TurnContext, withTools: boolean): Built | undefined {
  try {
    return buildPrompt({ ...history(), entries: history().entries.slice(0, -1) }, model, instructions, withTools);
  } catch {
    // That turn did not fit at all, which must not fail this one.
    return undefined;
  }
}

function tell(context: TurnContext, what: string): void {
  notify(context, 'left-out', `To fit its window, the model ${what}.`, 'Set a larger window to keep more.');
}
