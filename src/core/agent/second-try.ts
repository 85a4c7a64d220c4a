// A small model gives up after one call that brought nothing. Where the next try is plain, the host has it ready.
import { isSame } from '../tools/calls/progress.ts';
import { isEmpty } from '../tools/calls/results.ts';
import { termsOf } from '../tools/selection/words.ts';
import { NO_MATCH } from '../workspace/search/report.ts';
import type { AmendedCall } from './check-call.ts';
import type { TurnContext } from './context.ts';
import { withPathsAsTyped } from './grounding.ts';
import { readsOf } from './look-up.ts';
import type { FinishedCall } from './run-calls.ts';
import { looks } from './too-soon.ts';

const NO_SUCH_PATH = /\b(ENOENT|no such file|outside|does not exist)\b/i;
const NAME = /(?<![\p{L}\d])\p{Lu}[\p{L}\d-]+(?: [\p{Lu}\d][\p{L}\d-]*)*/gu;
const PLAIN_SELECT = /^\s*select [\w*,. ]+ from [^;]+ where [^;]+;?\s*$/i;
const LONGEST_QUERY = 1000;

export async function secondTry(context: TurnContext, steps: FinishedCall[][]): Promise<AmendedCall[]> {
  const tries = await triesAfter(context, steps.at(-1) ?? []);
  return tries.filter((next) => !steps.flat().some(({ call }) => isSame(call, next)));
}

async function triesAfter(context: TurnContext, [only, ...others]: FinishedCall[]): Promise<AmendedCall[]> {
  if (!only?.tool || others.length) return [];
  const { call, tool, outcome, output } = only;
  if (outcome === 'error' && (looks(tool) || /create/i.test(call.name)) && NO_SUCH_PATH.test(output.text)) {
    const amended = withPathsAsTyped({ name: call.name, arguments: call.arguments }, context, true);
    return amended.repairs?.length ? [amended] : [];
  }
  if (outcome !== 'ok') return [];
  const { query, path } = call.arguments;
  if (!tool.server) return typeof path === 'string' && output.text.startsWith(NO_MATCH) ? readsOf([path], context) : [];
  if (typeof query !== 'string' || query.length > LONGEST_QUERY || !isEmpty(output.text)) return [];
  const question = context.history().authoredTexts.at(-1) ?? '';
  const [better, how] = PLAIN_SELECT.test(query)
    ? [withValuesAsTyped(query, question), 'with your spelling']
    : [looks(tool) && /search|find/i.test(call.name) ? nameIn(query, question) : query, 'for the name alone'];
  const repairs = [`nothing matched, so Pannier looked again ${how}`];
  return better === query ? [] : [{ name: call.name, arguments: { ...call.arguments, query: better }, repairs }];
}

/** Many servers look for the whole query as one piece of text. */
function nameIn(query: string, question: string): string {
  const names = (question.match(NAME) ?? []).filter((name) => termsOf(name).length && name.length < query.length);
  const words = ` ${query.toLowerCase().replace(/[^\p{L}\d-]/gu, ' ')} `;
  return names.findLast((name) => words.includes(` ${name.toLowerCase()} `)) ?? query;
}

/** SQL tells `'Toaster'` from the `toaster` that the user wrote. */
function withValuesAsTyped(sql: string, question: string): string {
  return sql.replace(/(?<== ?)'([\w ]+)'/g, (literal, value: string) => {
    const typed = new RegExp(String.raw`\b${value}\b`, 'i').exec(question);
    return typed ? `'${typed[0]}'` : literal;
  });
}
