// Getting one usable reply out of a model: calls, or an answer. Each retry asks in a stricter way.
import { isObject, type JsonObject, type ToolDefinition } from '../../protocol/tools.ts';
import { endOf } from '../prompt/messages.ts';
import { buildPrompt, withNote, type Built } from '../prompt/request.ts';
import type { RecoveryContext } from '../tools/calls/recover.ts';
import { CALL_TOOL, objectSchema } from '../tools/meta-tools.ts';
import { isToolName } from './check-call.ts';
import type { TurnContext } from './context.ts';
import { areCopied, type Draft, type Generation } from './generate.ts';
import { complaint, describesCall, explain, isNeedlessRefusal, isUsable } from './judge-reply.ts';
import { request } from './request.ts';

const CONSTRAINED_TOKENS = 1024;

export function offeredNames({ offered }: Built): Set<string> {
  return new Set(offered.map(({ name }) => name));
}

type Watch = Pick<Generation, 'giveUp' | 'quiet'>;

/** One request in which the model may call tools or answer. A `note` makes it a retry. */
export function attemptStep(context: TurnContext, build: () => Built, watch: Watch, note?: string): Promise<Draft> {
  const { model } = context;
  return request(context, () => {
    const built = build();
    const { format } = model;
    return {
      prompt: note ? withNote(built.prompt, note) : built.prompt,
      recovery: recoveryFor(context, built),
      raw: format.kind === 'native' && !model.info.cloud && (format.templated || Boolean(note)),
      think: model.thinking === 'on' || (model.thinking === 'auto' && Boolean(note)),
      ...watch,
    };
  });
}

/** The draft has calls, or text, or says that no tool fits. */
export async function askForStep(context: TurnContext, build: () => Built, watch: Watch = {}): Promise<Draft> {
  const works = (draft: Draft): boolean => isUsable(draft) && !describesCall(draft, context);
  let draft = await attemptStep(context, build, watch);
  if (works(draft)) return draft;
  context.emit({ type: 'reply-discarded' });
  // A model that wrote a call in the wrong way knows what it wants, and a grammar gets that faster than thinking.
  if (!isUsable(draft) && draft.cut !== 'made-up') {
    draft = await attemptStep(context, build, watch, complaint(draft));
    if (works(draft)) return draft;
    context.emit({ type: 'reply-discarded' });
  }
  const constrained = await askConstrained(context, build, undefined, complaint(draft));
  if (isUsable(constrained)) return constrained;
  return isUsable(draft) ? draft : explain(draft);
}

/** Has Ollama hold the model to a grammar: a call of one of `tools`, or else any offered tool or an answer. */
export async function askConstrained(
  context: TurnContext,
  build: () => Built,
  tools: ToolDefinition[] | undefined,
  note: string,
  giveUp?: Generation['giveUp'],
): Promise<Draft> {
  const draft = await request(context, () => {
    const { prompt, offered } = build();
    const callable = tools ?? offered.filter(({ name }) => name !== CALL_TOOL.name);
    const calls = callable.map(({ name, parameters }) =>
      objectSchema({ name: { enum: [name] }, arguments: parameters }),
    );
    const anyOf = tools ? calls : [...calls, objectSchema({ answer: { type: 'string' } })];
    const how = `Reply in JSON: {"name": …, "arguments": {…}}${tools ? '' : ' to call a tool, or {"answer": …}'}.`;
    return {
      prompt: { ...withNote(prompt, `${note} ${how}`), format: { anyOf } },
      options: context.model.atMost(CONSTRAINED_TOKENS),
      think: false,
      // The grammar allows white space for ever after the object.
      giveUp: (content) => isWhole(content) || Boolean(giveUp?.(content)),
    };
  });
  const { name, arguments: args, answer } = parseObject(draft.text);
  const calls = typeof name === 'string' ? [{ name, arguments: args }] : draft.calls;
  const cut = isWhole(draft.text) ? undefined : draft.cut;
  const runs = calls.length > 0 && !cut && !areCopied(calls, context, recoveryFor(context, build()));
  return { ...draft, cut, text: typeof answer === 'string' ? answer : '', calls: runs ? calls : [] };
}

function isWhole(json: string): boolean {
  return /\}\s+$/.test(json.slice(-20)) && Object.keys(parseObject(json)).length > 0;
}

/** The model has to answer. It first keeps its tools in view, since taking them away costs the cache. */
export async function askForAnswer(context: TurnContext, build: () => Built, refused = false): Promise<Draft> {
  const { model, instructions, history } = context;
  const bare = (): Built => buildPrompt(history(), model, instructions, false);
  const question = endOf(history().userTexts.at(-1) ?? '');
  const afterCalls = history().entries.at(-1)?.kind === 'step';
  const ask = model.callsOnly
    ? 'That is done. Now tell me the outcome in a plain sentence.'
    : 'Call no more tools. Answer with what you have.';
  const note = afterCalls ? `${ask} I asked: ${question}` : undefined;
  const attempt = (make: () => Built, noted?: string, giveUp?: Generation['giveUp']): Promise<Draft> =>
    request(context, () => {
      const built = make();
      const prompt = noted ? withNote(built.prompt, noted, model.callsOnly) : built.prompt;
      return { prompt, recovery: recoveryFor(context, built), giveUp };
    });
  const isAnswer = (draft: Draft): boolean =>
    isUsable(draft) && !draft.calls.length && !draft.noCall && draft.cut !== 'given-up';

  const first = await attempt((model.callsOnly || refused) && !afterCalls ? bare : build, note, startsCall);
  if (isAnswer(first) && !(refused && afterCalls && isNeedlessRefusal(first, context))) return first;
  context.emit({ type: 'reply-discarded' });
  const second = await attempt(bare, note ?? 'Answer in plain words.');
  if (isAnswer(second)) return second;
  // An empty list with no tool in view is the answer, not a refusal to call.
  return second.noCall ? { ...second, text: '[]' } : explain(second);
}

function startsCall(content: string): boolean {
  return /^\s*<tool_call>/.test(content.slice(0, 40));
}

export function parseObject(text: string): JsonObject {
  try {
    const value: unknown = JSON.parse(text);
    return isObject(value) ? value : {};
  } catch {
    return {};
  }
}

function recoveryFor({ catalogue, history }: TurnContext, built: Built): RecoveryContext {
  const offered = offeredNames(built);
  return {
    isTool: (name) => isToolName(name, catalogue, offered),
    names: [...offered],
    quoted: [...history().texts.values()],
  };
}
