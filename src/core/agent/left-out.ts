import type { Built } from '../prompt/request.ts';
import { notify, type TurnContext } from './context.ts';

/** Tells the user what of the chat a request leaves out, if the last one did not. */
export function reportLeftOut(context: TurnContext, built: Built, before: Built | undefined): void {
  const earlier = [...(before?.shortened ?? [])];
  const fresh = built.shortened.filter(
    (label) => !earlier.includes(label) || !earlier.splice(earlier.indexOf(label), 1),
  );
  const remedy = 'Set a larger window to keep more.';
  if (fresh.length) {
    const names = [...new Set(fresh)];
    const list = names.slice(0, 3).join(', ') + (names.length > 3 ? ` and ${names.length - 3} more` : '');
    notify(context, 'left-out', `To fit its window, the model sees only part of ${list}.`, remedy);
  }
  if (built.droppedThrough && built.droppedThrough !== before?.droppedThrough) {
    notify(context, 'left-out', 'To fit its window, the model no longer sees the oldest messages.', remedy);
  }
  if (built.instructionsCut && !before?.instructionsCut) {
    notify(context, 'left-out', 'To fit its window, the model sees only the start of AGENTS.md.', remedy);
  }
}
