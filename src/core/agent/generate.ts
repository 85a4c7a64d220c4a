import type { Activity, StepStats } from '../../protocol/events.ts';
import { fail } from '../../protocol/problem.ts';
import type { JsonObject } from '../../protocol/tools.ts';
import type { Prompt } from '../ollama/model.ts';
import type { ChatChunk } from '../ollama/wire.ts';
import {
  recoverCalls,
  recoverFromThinking,
  type Recovery,
  type RecoveryContext,
  type WrittenCall,
} from '../tools/calls/recover.ts';
import { QuotedText } from '../tools/calls/quoted.ts';
import { isRunaway } from '../tools/calls/repetition.ts';
import { StreamFilter } from '../tools/calls/stream-filter.ts';
import { notify, type TurnContext } from './context.ts';

export interface Generation {
  prompt: Prompt;
  /** Absent where calls are not looked for. */
  recovery?: RecoveryContext;
  /** Show none of its text while it streams. */
  quiet?: boolean;
  /** Have Ollama send the raw tokens too, among them those that its parser drops. */
  raw?: boolean;
  think?: boolean;
  options?: JsonObject;
  /** Ends the reply early when it is plain from its start that it is of no use. */
  giveUp?(content: string): boolean;
}

export interface Draft extends Recovery {
  thinking: string;
  /** Why it ended before the model was done. */
  cut?: 'length' | 'runaway' | 'given-up' | 'made-up';
  stats?: StepStats;
}

/** Only the host writes these. */
const HOST_TAGS = ['<tool_response>', '<tools>'];
const RUNAWAY_CHECK_EVERY = 48;

/** One request: streams what may be shown, and finds the calls wherever the model put them. */
export async function generate(context: TurnContext, generation: Generation): Promise<Draft> {
  const { model, emit, signal } = context;
  const { prompt, recovery, quiet } = generation;
  const filter = recovery && new StreamFilter(recovery);
  const heard = { content: '', thinking: '', raw: '', calls: [] as WrittenCall[], chunks: 0 };
  let last: ChatChunk | undefined;
  let cut: Draft['cut'];
  let doing = '';
  let filtered = false;
  const announce = (activity: Activity): void => {
    if (doing !== activity.kind) emit({ type: 'activity', activity });
    doing = activity.kind;
  };
  const show = (type: 'text-delta' | 'thinking-delta', text: string): void => {
    if (!text || (quiet && type === 'text-delta')) return;
    announce({ kind: type === 'text-delta' ? 'writing' : 'thinking' });
    emit({ type, text });
  };

  const loaded = model.info.cloud || (await model.residence());
  announce(
    loaded ? { kind: 'reading', tokens: model.unreadTokens(prompt) } : { kind: 'loading', model: model.info.name },
  );
  const hung = new AbortController();
  const watchdog = setTimeout(() => hung.abort(), context.patienceMs);
  const request = {
    ...model.request(prompt, generation.options, generation.think),
    ...(generation.raw && { logprobs: true }),
  };
  try {
    await model.client.stream(request, AbortSignal.any([signal, hung.signal]), (chunk) => {
      watchdog.refresh();
      const { content = '', thinking = '', tool_calls: calls = [] } = chunk.message ?? {};
      heard.content += content;
      heard.thinking += thinking;
      heard.raw += chunk.logprobs?.map(({ token }) => token).join('') ?? '';
      heard.calls.push(...calls.map(({ function: { name, arguments: args } }) => ({ name, arguments: args })));
      // A reply that opens as a result or a list of tools is made up. Its opening is held back until that is known.
      const start = filtered ? '' : heard.content.trimStart();
      if (HOST_TAGS.some((tag) => start.startsWith(tag))) cut = 'made-up';
      const held = !filtered && !chunk.done && HOST_TAGS.some((tag) => tag.startsWith(start));
      const fresh = filtered ? content : held || cut ? '' : heard.content;
      filtered ||= fresh !== '';
      const shown = filter?.push(fresh) ?? { text: prompt.format ? '' : fresh, thinking: '' };
      show('thinking-delta', thinking + shown.thinking);
      show('text-delta', shown.text);
      if (filter?.holding && heard.content.length > 12 && doing !== 'writing') announce({ kind: 'calling' });
      if (chunk.done) last = chunk;
      else if (generation.giveUp?.(heard.content)) cut = 'given-up';
      else if (++heard.chunks % RUNAWAY_CHECK_EVERY === 0 && isRunaway(heard.content || heard.thinking))
        cut = 'runaway';
      return cut !== undefined;
    });
  } catch (error) {
    if (signal.aborted || !hung.signal.aborted) throw error;
    const minutes = Math.round(context.patienceMs / 60_000);
    fail('model-hung', `The model sent nothing for ${minutes} minutes.`, 'Restart Ollama, or choose a smaller model.');
  } finally {
    clearTimeout(watchdog);
  }

  if (last?.done_reason === 'length') cut = 'length';
  const stats = await model.record(prompt, last, heard.content);
  const read = filter?.finish(cut !== undefined);
  const thinking = heard.thinking + (read?.thinking ?? '');
  if (!read || !recovery) return { text: heard.content, calls: heard.calls, thinking, cut, stats };
  const draft: Draft = {
    text: read.text,
    calls: read.calls,
    broken: read.broken,
    noCall: read.noCall,
    thinking,
    cut,
    stats,
  };

  const chosen = settleCalls(context, draft, heard, recovery);
  if (!chosen.calls.length && !chosen.broken) show('text-delta', read.unshown);
  return chosen;
}

/** Decides between the calls in the raw tokens, those that Ollama parsed, those in the text and those in the thinking. */
function settleCalls(
  context: TurnContext,
  draft: Draft,
  heard: { raw: string; calls: WrittenCall[] },
  recovery: RecoveryContext,
): Draft {
  // The raw tokens outrank Ollama's parser, which may have dropped a call or matched it to the wrong tool.
  const stillThinking = draft.thinking && !heard.raw.includes('</think>');
  const raw = recoverCalls(
    stillThinking ? '' : (heard.raw.split('</think>').at(-1) ?? ''),
    recovery,
    draft.cut !== undefined,
  );
  if (raw.calls.length) return { ...draft, calls: raw.calls, broken: undefined };
  if (heard.calls.length) {
    // Some of Ollama's parsers complete a call that was cut off, and none knows a call copied from a file.
    if (draft.cut) return { ...draft, calls: [], broken: 'cut-off' };
    if (areCopied(heard.calls, context, recovery)) {
      notify(
        context,
        'call-copied',
        'The model copied a tool call from a file or a result, so it did not run.',
        'If you want it, ask for it in your own words.',
      );
      return { ...draft, calls: [], noCall: true };
    }
    return raw.broken
      ? { ...draft, calls: [], broken: 'malformed' }
      : { ...draft, calls: heard.calls, broken: undefined };
  }
  if (draft.calls.length || draft.text.trim() || draft.cut) return draft;
  return { ...draft, calls: recoverFromThinking(draft.thinking, recovery) };
}

/** The calls stand in a file or a result, and the user did not ask for them. */
export function areCopied(calls: WrittenCall[], context: TurnContext, recovery: RecoveryContext): boolean {
  return !askedFor(calls, context) && new QuotedText(recovery).holds(calls, []);
}

/** The user's own message has every argument. */
function askedFor(calls: WrittenCall[], { history }: TurnContext): boolean {
  const question = history().authoredTexts.at(-1) ?? '';
  const values = calls.flatMap((call) => Object.values(call.arguments ?? {}));
  return values.length > 0 && values.every((value) => question.includes(String(value)));
}
