// Asked about a file, a small model often says that it has no access, or makes the content up. Then the host looks.
import { basename } from 'node:path';
import { isObject } from '../../protocol/tools.ts';
import { callsIn, type Entry } from '../prompt/history.ts';
import { INTENT } from '../tools/calls/prose.ts';
import { gistOf } from '../tools/selection/message.ts';
import { asksWhere, isAboutWorkspace } from '../tools/selection/workspace-files.ts';
import type { AmendedCall } from './check-call.ts';
import type { TurnContext } from './context.ts';

const FILE_NAME = /[\w./-]+\.[a-z]\w*/gi;
const MOST_NAMED_FILES = 3;
const LEAD_IN_CHARS = 120;
/** A longer message brings its own material. */
const SHORT_QUESTION = /^.{1,200}$/;
const WANTS_OVERVIEW =
  /^\W*(what is|what does|explain|describe|summari[sz]e) (this|the) (project|repo(sitory)?|code(base)?)( about| for| do)?\W*$/i;
const POINTS_BACK = /\b(it|its|this|that|these|those|they|them|one|here|there)\b/i;
const READMES = ['./README.md', './README.rst', './README.adoc', './README.txt', './README'];
const REPAIRS = ['the model made no usable call, so Pannier made this one'];

/** The reads or the search that the question plainly needs, and that the chat does not have yet. */
export async function lookUp(context: TurnContext): Promise<AmendedCall[]> {
  const { catalogue, history } = context;
  const { entries, userTexts, texts } = history();
  const last = entries.at(-1);
  if (last?.kind !== 'user' || last.message.attachments?.length) return [];
  const question = gistOf(userTexts.at(-1) ?? '');
  const earlier = entries.flatMap((entry) =>
    entry.kind === 'user'
      ? (entry.message.attachments ?? []).map(({ label }) => label)
      : entry.calls.map(({ call }) => String(call.arguments.path)),
  );
  const named = question.match(FILE_NAME)?.slice(0, MOST_NAMED_FILES) ?? hitPickedBy(question, entries);
  const unread = (WANTS_OVERVIEW.test(question) && !texts.size ? READMES : named).filter(
    (path) => !earlier.some((seen) => basename(seen).replace(/:[\d-]+$/, '') === basename(path)),
  );
  const reads = await readsOf(unread, context);
  // After a result or an attachment, "this code" may well mean that.
  const searchable =
    (!texts.size || (asksWhere(question) && !POINTS_BACK.test(question))) &&
    SHORT_QUESTION.test(question.trim()) &&
    isAboutWorkspace(question) &&
    catalogue.tools.has('search_files');
  return reads.length || !searchable
    ? reads
    : [{ name: 'search_files', arguments: { query: question }, repairs: REPAIRS }];
}

export async function readsOf(paths: string[], { catalogue, signal }: TurnContext): Promise<AmendedCall[]> {
  const reads: AmendedCall[] = [];
  for (const path of new Set(paths)) {
    // To name a private file is not to ask for it to be read.
    const read = await catalogue.prepareRead(path, signal);
    if (read && !read.approval) reads.push({ name: 'read_file', arguments: { path }, repairs: REPAIRS });
  }
  return reads;
}

/** Asked where something is, the model only lists folders, which finds nothing in a large workspace. */
export function wanders(calls: AmendedCall[], [due]: AmendedCall[]): boolean {
  const query = isObject(due?.arguments) ? String(due.arguments.query) : '';
  return asksWhere(query) && calls.every(({ name }) => name === 'list_files');
}

/** The reply does not open as a call does, in any notation. */
export function isProse(content: string): boolean {
  return /^\s*(?:[\w'’,.]+\s|[^\s\w<[{`])/.test(content);
}

/** Its first sentence is over, and announced no call. */
export function leadsToNoCall(content: string): boolean {
  const opening = content.slice(0, LEAD_IN_CHARS);
  const over = opening.length === LEAD_IN_CHARS || /.{25}[.!?。]\s+\p{L}/su.test(opening);
  return over && isProse(opening) && !INTENT.test(opening) && !/[<{]/.test(opening);
}

/** Of the files that the last turn's search found, the one that a word singles out, as in "the Tomcat one". */
function hitPickedBy(question: string, entries: Entry[]): string[] {
  const lastTurn = entries.at(-2)?.turn;
  const search = callsIn(entries.filter(({ turn }) => turn === lastTurn)).at(-1);
  if (search?.call.name !== 'search_files') return [];
  const hits = search.output?.text.match(/^\S+(?=:\d+: )/gm) ?? [];
  const picks = (question.toLowerCase().match(/\w{4,}/g) ?? []).map((word) =>
    hits.filter((path) => path.toLowerCase().split(/\W/).includes(word)),
  );
  return picks.find((paths) => paths.length === 1) ?? [];
}
