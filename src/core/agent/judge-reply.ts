// Whether a reply is of use, and if it is not, what to tell the model and in the end the user.
import { fail } from '../../protocol/problem.ts';
import { callsIn } from '../prompt/history.ts';
import type { TurnContext } from './context.ts';
import type { Draft } from './generate.ts';

const ABOUT_CALLS =
  /\b(calls?|tools?|functions?|(?<!\.)json|syntax|format|examples?|how (do|does|to|can)|would|don['’]t|do not|without|dry.run)\b/i;
const UNABLE = String.raw`I(?:['’]m| am)? (?:unable to|not able to|can['’]t|cannot|(?:don['’]t|do not) have the \w+ility to)`;
const REFUSAL = new RegExp(
  String.raw`^\W*(?:(?:I['’]m sorry|sorry|as an)\b[^.]{0,100})?\b${UNABLE} ` +
    String.raw`(?:directly )?(?:access|answer|interpret|open|provide|read|retrieve)\b`,
  'i',
);
const BLAMES_ITS_MEANS = /\b(access|capabilit|directly|functions?\b|tools?\b)/i;

/** With tools in view, a small model may think that it is allowed nothing else, not even to read their results. */
export function isNeedlessRefusal({ text }: Draft, { history }: TurnContext): boolean {
  if (!REFUSAL.test(text.slice(0, 200))) return false;
  const { entries } = history();
  const turn = entries.at(-1)?.turn;
  const calls = callsIn(entries.filter((entry) => entry.turn === turn));
  // It may be the truth: a call failed or was denied, or the results do not hold the answer.
  return !calls.length || (calls.every(({ output }) => !output?.isError) && BLAMES_ITS_MEANS.test(text));
}

export function isUsable({ calls, text, broken, noCall, cut }: Draft): boolean {
  if (calls.length || noCall || cut === 'given-up') return true;
  return Boolean(text.trim()) && !broken && cut !== 'runaway' && cut !== 'made-up';
}

/** The reply shows the user a call that it should have made. As an example it did not run, yet it is no answer. */
export function describesCall({ text, calls }: Draft, { catalogue, history }: TurnContext): boolean {
  const name = calls.length ? undefined : /"name":\s*"([^"]+)",\s*"(?:arguments|parameters)"/.exec(text)?.[1];
  // A reply that is nothing but a call was meant as one, even of a tool that does not exist.
  if (!name || !(catalogue.tools.has(name) || /^\s*\{[^]*\}\s*$/.test(text))) return false;
  const { userTexts, texts, entries } = history();
  // A file or a result that names the tool may have put the call there. The host's own error for an unknown tool has not.
  const unknown = new Set(callsIn(entries).flatMap(({ call }) => (catalogue.tools.has(call.name) ? [] : call.id)));
  const prompted = [...texts].some(([id, quoted]) => !unknown.has(id) && quoted.includes(name));
  return !prompted && !isAboutCalls(userTexts.at(-1) ?? '');
}

/** The user wants to be told about a call, not to have it made. */
export function isAboutCalls(question: string): boolean {
  return ABOUT_CALLS.test(question);
}

export function complaint({ broken, cut, text }: Draft): string {
  if (cut === 'runaway') return 'Your reply repeated itself. Call a tool or answer, briefly.';
  if (cut === 'made-up') return 'Do not write tools or results yourself. Call a tool or answer.';
  if (cut) return 'Your reply was too long and was cut off. Keep it shorter.';
  if (broken) return 'Your tool call could not be read. Write it again in the exact format.';
  if (text.trim()) return 'Do not describe a call. Make it, or else answer.';
  return 'Your reply was empty. Call a tool or answer.';
}

export function explain(draft: Draft | undefined): never {
  const remedy = 'Ask again in other words, or choose a larger model.';
  if (draft?.cut === 'runaway') fail('model-repeating', 'The model kept repeating itself.', remedy);
  if (draft?.cut === 'made-up') fail('made-up-result', 'The model kept making up a tool result.', remedy);
  if (draft?.cut)
    fail(
      'reply-cut-off',
      'The model ran out of room before it had anything to show.',
      'Set a larger window, or switch thinking off.',
    );
  if (draft?.broken) fail('call-unreadable', 'The model kept writing tool calls that could not be read.', remedy);
  if (draft?.calls.length) fail('no-answer', 'The model kept calling tools instead of answering.', remedy);
  fail('empty-reply', 'The model gave only empty replies.', remedy);
}
