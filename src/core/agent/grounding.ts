// A small model fills in whatever a tool has room for. These checks hold its arguments against the chat.
import { isObject, type JsonObject } from '../../protocol/tools.ts';
import type { AmendedCall, CheckedCall } from './check-call.ts';
import type { TurnContext } from './context.ts';

const PATH_KEY = /path|file|dir|folder|source|dest/i;
const ANY_FOLDER = /^(~?\/|path\/to\/)\S+$/;
const PLACEHOLDER_FOLDER = /^\/?(path\/to|(home|Users)\/(username|you)|your\w*)\/\S+$/;
const CREATING = /\b(create|new|write|make|save)\b/i;
const NUMBER_WORD = /\b(one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|\w+ty|hundred|half)\b/i;

/** For a model that can only write calls: the call without what it made up; nothing if that is all of it. */
export async function ground({ call, tool }: CheckedCall, context: TurnContext): Promise<AmendedCall[]> {
  const question = context.history().userTexts.at(-1) ?? '';
  const { properties, additionalProperties } = tool?.inputSchema ?? {};
  const repairs = [...(call.repairs ?? [])];
  const args: JsonObject = {};
  for (const [key, value] of Object.entries(call.arguments)) {
    const unknown = isObject(properties) && !additionalProperties && !Object.hasOwn(properties, key);
    const ofNewFile =
      key === 'old_text' &&
      CREATING.test(question) &&
      !(await context.catalogue.prepareRead(String(call.arguments.path), context.signal));
    if (unknown || ofNewFile) repairs.push(`dropped the made-up ${key}`);
    else args[key] = value;
  }
  const grounded = withPathsAsTyped({ name: call.name, arguments: args, repairs }, context);
  return isAllMadeUp(grounded.arguments, chatText(context)) ? [] : [grounded];
}

/** A model that can answer may know a real folder, so only its plain placeholders go. */
export function withPathsAsTyped(call: AmendedCall, context: TurnContext): AmendedCall {
  if (!isObject(call.arguments)) return call;
  const suspect = context.model.callsOnly ? ANY_FOLDER : PLACEHOLDER_FOLDER;
  const args = { ...call.arguments };
  const repairs = [...(call.repairs ?? [])];
  for (const [key, value] of Object.entries(args)) {
    const typed = PATH_KEY.test(key) && typeof value === 'string' && suspect.test(value) && pathAsTyped(value, context);
    if (!typed) continue;
    args[key] = typed;
    repairs.push(`dropped the made-up folders from ${key}`);
  }
  return { ...call, arguments: args, repairs };
}

function chatText({ history }: TurnContext): string {
  const { userTexts, texts } = history();
  return [...userTexts, ...texts.values()].join('\n').toLowerCase();
}

/** `docs` for `/home/user/docs`, when the user wrote `docs` and nothing in the chat has that folder. */
function pathAsTyped(path: string, context: TurnContext): string | undefined {
  const question = context.history().userTexts.at(-1) ?? '';
  const typed = new Set(question.split(/[\s"'`,;?!()]+/).map((word) => word.replace(/[./:]+$/, '')));
  const parts = path.split('/').filter(Boolean);
  const ending = parts.map((_, start) => parts.slice(start).join('/')).find((tail) => typed.has(tail));
  const folder = ending && path.slice(0, Math.max(0, path.lastIndexOf(ending) - 1));
  return folder && !chatText(context).includes(folder.toLowerCase()) ? ending : undefined;
}

/** One value may be a translation or a default. Several, and not a word or a number of them in the chat, are a guess. */
function isAllMadeUp(args: unknown, chat: string): boolean {
  const values = Object.values(args ?? {}).filter((value) => typeof value !== 'boolean');
  const pieces =
    JSON.stringify(values)
      .toLowerCase()
      .match(/\p{L}{3,}|\d+/gu) ?? [];
  const latin = !/[^\p{Script=Latin}\P{L}]/u.test(chat);
  const spelt = values.some((value) => typeof value === 'number') && NUMBER_WORD.test(chat);
  return latin && !spelt && values.length > 1 && !pieces.some((piece) => chat.includes(piece));
}
