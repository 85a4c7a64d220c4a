import { takeTokens } from '../ollama/tokens.ts';
import { buildPrompt, withNote } from '../prompt/request.ts';
import type { TurnContext } from './context.ts';
import { request } from './request.ts';

const ASK =
  "Summarise this chat so far in under 150 words: the user's goals, what was decided, and the names and numbers that matter. Call no tool.";
const MOST_TOKENS = 300;

/** Replaces the chat up to and including a turn with a summary. Says whether the model gave one. */
export async function summarise(context: TurnContext, throughTurn: string): Promise<boolean> {
  const { model, instructions, emit } = context;
  emit({ type: 'activity', activity: { kind: 'summarising' } });
  const whole = context.history();
  const entries = whole.entries.slice(0, whole.entries.findLastIndex(({ turn }) => turn === throughTurn) + 1);
  // With its tools in place this is the start of the last request, so Ollama has it cached.
  const draft = await request(context, () => ({
    prompt: withNote(buildPrompt({ ...whole, entries }, model, instructions, !model.callsOnly).prompt, ASK),
    recovery: { isTool: () => true, quoted: [] },
    options: { num_predict: MOST_TOKENS },
    think: false,
    quiet: true,
  }));
  const summary = takeTokens(draft.text.trim(), Math.min(MOST_TOKENS, model.window / 12));
  if (!summary || draft.calls.length || draft.cut === 'runaway') return false;
  emit({ type: 'summarised', summary, throughTurn });
  return true;
}
