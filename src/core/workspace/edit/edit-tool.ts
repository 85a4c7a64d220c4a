import { fail } from '../../../protocol/problem.ts';
import type { ToolOutput } from '../../../protocol/tools.ts';
import { optionalText, requiredText } from '../arguments.ts';
import { decode, isPdf, requireText } from '../content.ts';
import type { Files } from '../files.ts';
import { consentFor, Privacy } from '../privacy.ts';
import { failOutside, follow, labelOf, pathOf, type Place } from '../roots.ts';
import type { BuiltinTool, PreparedCall } from '../tool.ts';
import { literalPlaces, otherReadings, tidyPath } from '../written-path.ts';
import { cautionAbout } from './caution.ts';
import { failChanged, MAX_EDITED_BYTES, savedBytes, sha256, writeBytes } from './disk.ts';
import type { Change } from './replace.ts';
import { rewrite } from './rewrite.ts';

const EDIT_WORDS =
  /\b(?:edit|chang|modif|updat|fix|correct|replac|renam|refactor|rewrit|implement|insert|append|prepend|remov|delet|creat|writ|sav|add|mak|put|set|bump|appl|mov|convert|translat|format|sort|comment|uncomment|document|generat|patch|increas|decreas|improv|simplif|clean|extract|swap|switch|enabl|disabl|rais|lower|reduc|turn|drop|strip|wrap|split|merg|upgrad|downgrad|pin|revert)(?:e|y|ing|ying|ting)?\b/i;
const EDIT_WORDS_ABROAD =
  /änder|erstell|schreib|ersetz|hinzu|korrigier|lösch|modifi|cr[ée][ea]|[ée]cri[st]|ajout|remplac|corrig|supprim|cambi|escrib|añad|agreg|reemplaz|adicion|substitu|измен|созда|исправ|добав|замен|удал|напиш|修改|创建|添加|替换|删除|写|修正|変更|作成|追加|수정|추가|생성/i;
/** A question about how things are is no request to change them. */
const QUESTION = /^\s*(?:what|where|which|who|when|why|how|is|are|does|did|explain|summari[sz]e)\b/i;
const SECOND_PART = /[.?!;]\s|\n|\b(?:and|then)\b/i;

function asksForEdit(text: string): boolean {
  if (QUESTION.test(text) && !SECOND_PART.test(text.trim())) return false;
  return EDIT_WORDS.test(text) || EDIT_WORDS_ABROAD.test(text);
}

export function editTool(files: () => Files): BuiltinTool {
  return {
    name: 'edit_file',
    description: 'Replace old_text with new_text in a workspace file. To create a file, leave out old_text.',
    inputSchema: {
      type: 'object',
      properties: { path: { type: 'string' }, old_text: { type: 'string' }, new_text: { type: 'string' } },
      required: ['path', 'new_text'],
    },
    readOnly: false,
    wantedFor: asksForEdit,
    async prepare(args, { userTexts }) {
      const written = requiredText(args, 'path');
      if (typeof args.new_text !== 'string')
        fail('missing-argument', 'new_text is missing.', 'Call again with new_text.');
      const change = { oldText: optionalText(args, 'old_text'), newText: args.new_text };
      if (Buffer.byteLength(change.newText) > MAX_EDITED_BYTES)
        fail('edit-too-large', 'new_text is too long.', 'Make smaller edits.');
      const place = change.oldText ? await files().find(written) : await placeToCreate(files(), written);
      return prepareEdit(files(), place, tidyPath(written), change, userTexts);
    },
  };
}

async function placeToCreate(files: Files, written: string): Promise<Place> {
  const existing = await files.findExact(written);
  if (existing) return existing;
  const tidy = tidyPath(written);
  let [place] = literalPlaces(files.roots, tidy);
  // `/notes.txt` and `/src/new.ts` are meant for the workspace; `/tmp/new.ts` is not.
  for (const reading of place ? [] : otherReadings(files.roots, tidy)) {
    const [top] = literalPlaces(files.roots, /^[^/]*(?=\/)/.exec(reading)?.[0] ?? '');
    if (top && (await files.at(top))) place ??= literalPlaces(files.roots, reading)[0];
  }
  if (!place) failOutside(written);
  // Windows drops a final dot or space and reads a colon as a stream, so such a name could stand for another file.
  if (tidy.endsWith('/') || /[:*?"<>|\p{C}]|[. ](?:\/|$)/u.test(place.relative)) {
    fail('bad-path', `${written} is not a usable file name.`, 'Give a plain name, such as notes.txt.');
  }
  return (await follow(files.roots, place)).place;
}

async function prepareEdit(
  files: Files,
  place: Place,
  asWritten: string,
  change: Change,
  userTexts: string[],
): Promise<PreparedCall> {
  const label = labelOf(place);
  const before = await savedBytes(files, place);
  const text = before && decode(before);
  const why = new Privacy().whyPrivate(place, text ?? '');
  let after: Buffer;
  try {
    if (before && isPdf(before)) fail('not-text', `${label} is a PDF.`, 'Only text files can be edited.');
    if (before) requireText(before, label);
    after = rewrite(before, change, label);
  } catch (error) {
    // Whether a guess matches would give a private file away piece by piece.
    const approval = consentFor(place, why, userTexts);
    if (!approval) throw error;
    return { approval, run: () => Promise.reject(error) };
  }

  const edit = { path: pathOf(place), before: text, after: decode(after) };
  const caution = cautionAbout(place, asWritten, edit) ?? (why && `${label} ${why}.`);
  const usual = { reason: `This ${before ? 'changes' : 'creates'} ${label}.`, scope: place.root.folder };
  return {
    approval: { ...(caution ? { reason: caution } : usual), edit },
    run: () => apply(files, place, before, after),
  };
}

async function apply(files: Files, place: Place, before: Buffer | undefined, after: Buffer): Promise<ToolOutput> {
  const now = await savedBytes(files, place);
  if (now && before ? !now.equals(before) : now !== before) failChanged(place, 'Call read_file, then edit it again.');
  await writeBytes(place, before, after);
  if (!before) files.index.invalidate();
  const firstChange = before ? after.findIndex((byte, index) => byte !== before[index]) : 0;
  const line = after.toString('latin1', 0, firstChange < 0 ? after.length : firstChange).split('\n').length;
  return {
    text: `${before ? 'Changed' : 'Created'} ${labelOf(place)}.`,
    references: [{ path: pathOf(place), line }],
    edit: { path: pathOf(place), before: before?.toString('base64'), afterSha256: sha256(after) },
  };
}
