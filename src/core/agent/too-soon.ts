// A small model often talks where it should call. These are the signs of that, each with what to tell it.
import type { ToolDefinition } from '../../protocol/tools.ts';
import { isSmall } from '../ollama/model-info.ts';
import { errorIn, isEmpty } from '../tools/calls/results.ts';
import type { Offer } from '../tools/catalogue.ts';
import { listOf } from '../tools/schema/flatten.ts';
import { gistOf, onlyAsks, THEN } from '../tools/selection/message.ts';
import type { TurnContext } from './context.ts';
import { isAboutCalls } from './judge-reply.ts';
import type { FinishedCall } from './run-calls.ts';

interface Reason {
  note: string;
  /** The model has to call one of these. Without them, it may stand by its reply. */
  tools?: ToolDefinition[];
}

interface Scene {
  reply: string;
  question: string;
  /** This turn's calls. */
  made: FinishedCall[];
  /** The tools that plainly fit and were not called, of the last call's server if there was one. */
  unused: ToolDefinition[];
  /** The chat's results and attachments. */
  texts: string[];
  pointsAtServer: boolean;
}

/** Advice or a text is wanted, or a long message brings its own material. */
const WANTS_WORDS =
  /\b(?:explain|why|how (?:is|are)|is it|should I|suggest|draft|design|(?:write|give)(?: me)? an? )|\n|.{200}/i;
const USE_ONE = 'Your tools have access. Use one now.';
const NO_MEANS = new RegExp(
  [
    String.raw`\bI (?:don['’]t|do not) have (?:\w+ )?(?:access|the \w+ility)`,
    String.raw`\bI(?:['’]m| am)? (?:unable to|not able to|can['’]t|cannot) (?:\w+ly )?(?:access|check|execute|look|query|retrieve|run|search)\b`,
    String.raw`\bI(?:['’]ll| will| would|['’]d)? need to (?:check|look|query|run|search|use)\b`,
  ].join('|'),
  'i',
);
const UNKNOWN_NAME = /\b(?:no such (?:table|column)|(?:has no|unknown) column|(?:column|relation) \S+ does not exist)/i;
const BLAMES_ARGUMENTS =
  /\b(?:syntax error|incorrect number|invalid (?:argument|param|input|value)|queries are (?:not )?allowed|as old_text)/i;
const LOOKS = /^(?:read|list|get|search|find|describe|open|show)(?![a-z])/;
const CHANGES =
  /\b(?:add|insert|create|make|save|store|record|remember|set|change|update|rename|move|delete|remove|forget|drop)\b/i;
const SHOWS_LAYOUT = /^(?:.*_)?(?:list|describe|show|get)[_-]?(?:table|schema|column)s?$/i;
const ASKS_FOR_LAYOUT =
  /\b(?:tables|schemas?|columns?|fields?|structure|describe|layout|types?|keys?|exists?|connect\w*)\b/i;

export function whyTooSoon(
  reply: string,
  context: TurnContext,
  offer: Offer,
  made: FinishedCall[],
): Reason | undefined {
  const last = made.at(-1);
  // After an invalid call, talk mostly means that the model has seen that the tool does not fit.
  if (last?.outcome === 'invalid' || made.some(({ outcome }) => outcome === 'denied')) return undefined;
  const { userTexts, texts } = context.history();
  const unused = offer.fitting.filter(
    ({ name }) =>
      !made.some(({ call }) => call.name === name) &&
      (!last?.call.server || context.catalogue.tools.get(name)?.server === last.call.server),
  );
  const question = gistOf(userTexts.at(-1) ?? '');
  const scene = { reply, question, made, unused, texts: [...texts.values()], pointsAtServer: !!offer.pointsAtServer };
  // A larger model is taken at its word, unless that word is that it cannot use its tools.
  const small = isSmall(context.model.info);
  const error = last && errorOf(last);
  if (error !== undefined) return small && last?.tool ? afterError(error, last.tool.definition, scene) : undefined;
  if (isAboutCalls(question)) return undefined;
  const signs =
    small && !WANTS_WORDS.test(question.trim())
      ? [sawOnlyLayout, neverLooked, foundNothing, stoppedHalfway, onlyTalks]
      : [onlyTalks];
  return signs.map((sign) => sign(scene)).find((reason) => reason && reason.tools?.length !== 0);
}

/** Many servers do not mark their reads. This decides no approval, only what the model may be pressed to call. */
export function looks({ name, readOnly }: { name: string; readOnly?: boolean }): boolean {
  return readOnly || LOOKS.test(name.replace(/^.*__/, ''));
}

/** A file or a page that opens as an error does is none. */
export function errorOf({ call, output }: FinishedCall): string | undefined {
  return output.isError || (call.server && !/file|page|fetch|log/i.test(call.name)) ? errorIn(output) : undefined;
}

function afterError(error: string, tool: ToolDefinition, { unused }: Scene): Reason | undefined {
  const wrongName = UNKNOWN_NAME.test(error);
  const layout = unused.filter(
    ({ name }) => SHOWS_LAYOUT.test(name) && !(/column/i.test(error) && /tables/i.test(name)),
  );
  if (wrongName && layout.length) return { note: 'Look up the right names first.', tools: layout };
  return wrongName || BLAMES_ARGUMENTS.test(error)
    ? { note: 'That call failed. Correct it.', tools: [tool] }
    : undefined;
}

/** Asked about a database's rows, it tells of its tables. */
function sawOnlyLayout({ made, question, unused }: Scene): Reason | undefined {
  if (!SHOWS_LAYOUT.test(made.at(-1)?.call.name ?? '') || ASKS_FOR_LAYOUT.test(question)) return undefined;
  const failed = made.flatMap((one) => (one.tool && errorOf(one) ? one.tool.definition : []));
  const note = 'Now you know the names. Run the query.';
  if (failed.length) return { note, tools: failed };
  const queries = unused.filter(({ name }) => /query|sql/i.test(name));
  return queries.length ? { note, tools: toPress(queries, question) } : undefined;
}

/** Only a look is ever forced. Where a change may be wanted, the model is free to answer. */
function toPress(tools: ToolDefinition[], question: string): ToolDefinition[] | undefined {
  const reads = tools.filter(looks);
  return reads.length && (onlyAsks(question) || !CHANGES.test(question)) ? reads : undefined;
}

function neverLooked({ pointsAtServer, texts, unused, question }: Scene): Reason | undefined {
  return pointsAtServer && !texts.length ? { note: USE_ONE, tools: toPress(unused, question) } : undefined;
}

/** On most servers a search for the question itself finds nothing. */
function foundNothing({ pointsAtServer, made, unused }: Scene): Reason | undefined {
  const inVain = made.every(({ call, output }) => /search|find/i.test(call.name) && isEmpty(output.text));
  if (!pointsAtServer || !made.length || !inVain) return undefined;
  const tools = unused.filter(
    ({ name, parameters }) => /^(read|list)/i.test(name) && !listOf(parameters.required).length,
  );
  return { note: 'That found nothing. Look at what there is.', tools };
}

function stoppedHalfway({ question, made, unused }: Scene): Reason | undefined {
  const done = made.filter(({ outcome }) => outcome === 'ok').length;
  const stage = done && unused.length && question.split(THEN)[done];
  return stage ? { note: `Use a tool for the next part: ${stage.trim()}` } : undefined;
}

/** It says that it has no means, or tells the user which tool to use. */
function onlyTalks({ reply, made, unused, texts }: Scene): Reason | undefined {
  const onlyLooked = made.every(({ tool }) => tool && looks(tool));
  // A file or a result may have put the name there.
  const named = unused.some(
    ({ name }) => /[_-]/.test(name) && reply.includes(name) && !texts.some((text) => text.includes(name)),
  );
  return onlyLooked && unused.length && (named || NO_MEANS.test(reply)) ? { note: USE_ONE } : undefined;
}
