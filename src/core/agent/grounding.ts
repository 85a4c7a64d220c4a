// A call-only model fills in whatever a tool has room for. These checks hold its arguments against the chat.
import { isObject, type JsonObject } from '../../protocol/tools.ts';
import type { AmendedCall, CheckedCall } from './check-call.ts';
import type { TurnContext } from './context.ts';

const PATH_KEY = /path|file|dir|folder|source|dest/i;
const CREATING = /\b(create|new|write|make|save)\b/i;
const NUMBER_WORD = /\b(one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|\w+ty|hundred|half)\b/i;

/** The call without what the model made up; nothing if that is all of it. */
export async function ground({ call, tool }: CheckedCall, context: TurnContext): Promise<AmendedCall[]> {
  const { userTexts, texts } = context.history();
  const question = userTexts.at(-1) ?? '';
  const chat = [...userTexts, ...texts.values()].join('\n').toLowerCase();
  const { properties, additionalProperties } = tool?.inputSchema ?? {};
  const repairs = [...(call.repairs ?? [])];
  const args: JsonObject = {};
  for (const [key, value] of Object.entries(call.arguments)) {
    const unknown = isObject(properties) && !additionalProperties && !Object.hasOwn(properties, key);
    const ofNewFile =
      key === 'old_text' &&
      CREATING.test(question) &&
      !(await context.catalogue.canRead(String(call.arguments.path), context.signal));
    const typed = PATH_KEY.test(key) && typeof value === 'string' ? pathAsTyped(value, question, chat) : undefined;
    if (unknown || ofNewFile) repairs.push(`dropped the made-up ${key}`);
    else args[key] = typed ?? value;
    if (typed) repairs.push(`dropped the made-up folders from ${key}`);
  }
  return isAllMadeUp(args, chat) ? [] : [{ name: call.name, arguments: args, repairs }];
}

/** `docs` for `/home/user/docs`, when the user wrote `docs` and nothing in the chat has that folder. */
function pathAsTyped(path: string, question: string, chat: string): string | undefined {
  if (!/^(~?\/|path\/to\/)\S+$/.test(path)) return undefined;
  const typed = new Set(question.split(/[\s"'`,;?!()]+/).map((word) => word.replace(/[./:]+$/, '')));
  const parts = path.split('/').filter(Boolean);
  const ending = parts.map((_, start) => parts.slice(start).join('/')).find((tail) => typed.has(tail));
  const folder = ending && path.slice(0, Math.max(0, path.lastIndexOf(ending) - 1));
  return folder && !chat.includes(folder.toLowerCase()) ? ending : undefined;
}

/** One value may be a translation or a default. Several, and not a word or a number of them in the chat, are a guess. */
function isAllMadeUp(args: JsonObject, chat: string): boolean {
  const values = Object.values(args).filter((value) => typeof value !== 'boolean');
  const pieces =
    JSON.stringify(values)
      .toLowerCase()
      .match(/\p{L}{3,}|\d+/gu) ?? [];
  const latin = !/[^\p{Script=Latin}\P{L}]/u.test(chat);
  const spelt = values.some((value) => typeof value === 'number') && NUMBER_WORD.test(chat);
  return latin && !spelt && values.length > 1 && !pieces.some((piece) => chat.includes(piece));
}
