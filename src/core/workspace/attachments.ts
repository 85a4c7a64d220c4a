import type { Attachment } from '../../protocol/events.ts';
import { fail, toProblem, type Problem } from '../../protocol/problem.ts';
import { plainLineEnds } from './content.ts';
import { readFolder, topsOf } from './file-index.ts';
import type { Files } from './files.ts';
import { listFolders } from './list-tool.ts';
import { cut, linesFrom } from './paging.ts';
import { Privacy } from './privacy.ts';
import { childOf, fold, labelOf, type Place } from './roots.ts';
import { literalPlaces, otherReadings, tidyPath } from './written-path.ts';

const FOLDER_LISTING_CHARS = 4000;
const FOLDER_TEXT_CHARS = 12_000;
const MAX_FOLDER_FILES = 30;
const MAX_INSTRUCTION_CHARS = 32_000;

export interface LineRange {
  start: number;
  end: number;
}

export async function attachPath(files: Files, written: string, lines?: LineRange): Promise<Attachment> {
  const found = await files.find(written);
  const label = labelOf(found);
  if (found.isFolder) return { label: `${label}/`, text: await folderText(files, found) };
  const { text, image, warning = '' } = await files.read(found);
  // Whoever chose a link chose its name, and may not know what is behind it.
  const tidy = tidyPath(written);
  const chosen = [tidy, ...otherReadings(files.roots, tidy)].flatMap((each) => literalPlaces(files.roots, each));
  const direct = chosen.some((place) => fold(labelOf(place)) === fold(label));
  const why = !direct && new Privacy().whyPrivate(found, text);
  if (why)
    fail('private-file', `${written} leads to ${label}, which ${why}.`, `Attach ${label} itself if you mean it.`);
  if (image) return { label, image };
  if (!lines) return { label, text: warning + text };
  const range = lines.end > lines.start ? `${lines.start}-${lines.end}` : lines.start;
  const first = Math.max(1, lines.start);
  return { label: `${label}:${range}`, text: linesFrom(text, first, lines.end - first + 1).join('\n') };
}

/** The folder's listing, and as many of its own files as are small enough. */
async function folderText(files: Files, folder: Place): Promise<string> {
  const privacy = new Privacy();
  const parts = [await listFolders(files, [folder], FOLDER_LISTING_CHARS)];
  const entries = (await readFolder(files.roots, folder, privacy)).filter((entry) => !entry.isFolder && !entry.isLink);
  let room = FOLDER_TEXT_CHARS;
  for (const entry of entries.slice(0, MAX_FOLDER_FILES)) {
    const text = files.quickText(entry);
    if (!text || text.length > room || privacy.whyPrivate(entry, text)) continue;
    parts.push(`[${labelOf(entry)}]\n${plainLineEnds(text).trimEnd()}`);
    room -= text.length;
  }
  return parts.join('\n\n');
}

/** Each folder's AGENTS.md. One that is private, unreadable or a link to the outside is passed over. */
export async function readInstructions(files: Files, onUnread?: (problem: Problem) => void): Promise<string> {
  const privacy = new Privacy();
  const read = async (top: Place): Promise<string> => {
    const found = await files.at(childOf(top, 'AGENTS.md'));
    if (!found) return '';
    const { text } = await files.read(found);
    if (!text.trim() || privacy.whyPrivate(found, text)) return '';
    return (top.root.prefix && `For ${top.root.prefix}:\n`) + cut(text.trim(), MAX_INSTRUCTION_CHARS);
  };
  const passOver = (error: unknown): string => {
    const problem = toProblem(error);
    onUnread?.({ ...problem, message: `${problem.message} Its instructions are not followed.` });
    return '';
  };
  const texts = await Promise.all(topsOf(files.roots).map((top) => read(top).catch(passOver)));
  return texts.filter(Boolean).join('\n\n');
}
