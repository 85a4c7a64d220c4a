// A small model fills in whatever a tool has room for. These checks hold its arguments against the chat.
import { isObject, type JsonObject } from '../../protocol/tools.ts';
import { callsIn } from '../prompt/history.ts';
import { isAllMadeUp, madeUpIn } from '../tools/calls/made-up.ts';
import type { AmendedCall, CheckedCall } from './check-call.ts';
import type { TurnContext } from './context.ts';

const PATH_KEY = /path|file|dir|folder|source|dest/i;
const ANY_FOLDER = /^(~?\/|path\/to\/)\S+$/;
const PLACEHOLDER_FOLDER = /^\/?(path\/to|(home|Users)\/(username|you)|your\w*)\/\S+$/;
const PLACEHOLDER_WORD = /^(path|to|you|your|user|home)$/;
const CREATING = /\b(create|new|write|make|save)\b/i;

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
  const guessed = guessedIn({ call: { ...call, arguments: args }, tool }, context).length > 0;
  return guessed || isAllMadeUp(grounded.arguments, chatText(context)) ? [] : [grounded];
}

/** A model that can answer may know a real folder, so only its plain placeholders go, unless the path has `failed`. */
export function withPathsAsTyped(call: AmendedCall, context: TurnContext, failed = false): AmendedCall {
  if (!isObject(call.arguments)) return call;
  const suspect = context.model.callsOnly || failed ? ANY_FOLDER : PLACEHOLDER_FOLDER;
  const args = { ...call.arguments };
  const repairs = [...(call.repairs ?? [])];
  for (const [key, value] of Object.entries(args)) {
    const typed =
      PATH_KEY.test(key) && typeof value === 'string' && suspect.test(value) && pathAsTyped(value, context, failed);
    if (!typed) continue;
    args[key] = typed;
    repairs.push(`dropped the made-up folders from ${key}`);
  }
  return { ...call, arguments: args, repairs };
}

/** The required parameters of a server's tool whose values nobody gave. */
export function guessedIn({ call, tool }: CheckedCall, context: TurnContext): string[] {
  if (!tool?.server) return [];
  const seesImages = context
    .history()
    .entries.some((entry) =>
      entry.kind === 'user'
        ? entry.message.attachments?.some(({ image }) => image)
        : entry.calls.some(({ output }) => output?.images?.length),
    );
  return seesImages ? [] : madeUpIn(call.arguments, tool.inputSchema, chatText(context));
}

function chatText({ history, instructions }: TurnContext): string {
  const { summary, userTexts, texts, entries } = history();
  // An error repeats what the model made up.
  const errors = new Set(callsIn(entries).flatMap(({ call, output }) => (output?.isError ? call.id : [])));
  const said = entries.flatMap((entry) => (entry.kind === 'step' && !entry.calls.length ? entry.text : []));
  return [
    instructions.user,
    instructions.workspace,
    summary,
    ...userTexts,
    ...said,
    ...[...texts].flatMap(([id, text]) => (errors.has(id) ? [] : text)),
  ]
    .join('\n')
    .toLowerCase();
}

/** `docs` for `/home/user/docs`, when the user wrote `docs` and nothing in the chat has that folder. */
function pathAsTyped(path: string, context: TurnContext, failed: boolean): string | undefined {
  const question = context.history().userTexts.at(-1) ?? '';
  const typed = new Set(question.split(/[\s"'`,;?!()]+/).map((word) => word.replace(/[./:]+$/, '')));
  const parts = path.split('/').filter(Boolean);
  // "photos inside records" names both parts of records/photos.
  const isTyped = (from: number): boolean =>
    typed.has(parts.slice(from).join('/')) ||
    parts.slice(from).every((part) => typed.has(part) && !PLACEHOLDER_WORD.test(part));
  const start = parts.findIndex((_, index) => isTyped(index));
  // A folder that the user named is never dropped.
  const named = new Set([...typed].map((word) => word.toLowerCase()));
  const dropsNamed = parts
    .slice(0, start)
    .some((part) => named.has(part.toLowerCase()) && !PLACEHOLDER_WORD.test(part));
  if (start < 0 || dropsNamed) return undefined;
  const ending = parts.slice(start).join('/');
  const folder = path.slice(0, Math.max(0, path.lastIndexOf(ending) - 1));
  // `/docs` may be meant, until it has failed.
  return (folder || failed) && !chatText(context).includes((folder || path).toLowerCase()) ? ending : undefined;
}
