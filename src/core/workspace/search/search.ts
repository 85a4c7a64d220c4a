import { lstatSync } from 'node:fs';
import type { Files } from '../files.ts';
import { Privacy } from '../privacy.ts';
import { labelOf, pathOf, type Place } from '../roots.ts';
import { bestLines, type Line } from './lines.ts';
import { readQuery, type Query } from './query.ts';
import { best, Ranking } from './rank.ts';
import { piecesIn, scanFolder } from './scan.ts';

/** Each round looks more closely at fewer files. */
const FILES_MEASURED = 200;
const FILES_READ = 20;
/** How much a file's best line counts beside the file as a whole. */
const LINE_WEIGHT = 0.6;

export interface Hit {
  place: Place;
  score: number;
  text: string;
  /** Best first; empty when only the path matches. */
  lines: Line[];
}

export interface Results {
  hits: Hit[];
  /** Roughly, since only the best were opened. */
  fileCount: number;
  query: Query;
}

export interface Search {
  files: Files;
  folders: Place[];
  written: string;
  signal: AbortSignal;
}

export async function searchFolders(search: Search): Promise<Results | undefined> {
  for (const query of readQuery(search.written)) {
    const privacy = new Privacy();
    const ranking = await gather(search, query, privacy);
    const results = lookCloser(search, ranking, privacy);
    if (results.hits.length) return results;
  }
  return undefined;
}

export function searchText(place: Place, text: string, written: string): Results | undefined {
  for (const query of readQuery(written)) {
    const ranking = new Ranking(query);
    ranking.weigh(1);
    const lines = bestLines(text, ranking, written);
    if (lines.length) return { hits: [{ place, score: 1, text, lines }], fileCount: 1, query };
  }
  return undefined;
}

/** Counts the terms in every file that the model may see: in its saved or unsaved text, and in its path. */
async function gather({ files, folders, signal }: Search, query: Query, privacy: Privacy): Promise<Ranking> {
  const ranking = new Ranking(query);
  const unconfirmed = new Map<string, Place>();
  const onFile = (place: Place, pieces: string[]): void => {
    ranking.add(place, pieces);
    unconfirmed.set(labelOf(place), place);
  };
  const scan = { files, privacy, pattern: query.pattern, signal, onFile };
  const entries = await files.index.recentEntries();
  const scanning = Promise.all(folders.map((folder) => scanFolder(folder, scan)));

  // This runs while ripgrep does. The scan's counts replace these, and unsaved text replaces both.
  const inPath = new RegExp(query.pattern, 'i');
  const starts = folders.map(({ root, relative }) => root.prefix + (relative && `${relative}/`));
  const unsaved = new Map<Place, string>();
  for (const entry of entries) {
    if (entry.isFolder || entry.isLink || !starts.some((start) => entry.label.startsWith(start))) continue;
    const text = files.editor?.unsavedText(entry.path);
    if (text !== undefined) unsaved.set(entry, text);
    if (inPath.test(entry.relative)) ranking.add(entry, []);
  }
  await scanning;
  for (const [place, text] of unsaved) ranking.add(place, piecesIn(text, query.pattern));
  for (const { label } of entries) unconfirmed.delete(label);
  // What the index lacks is either new or hidden, and a hidden file must not even sway the order.
  for (const [label, place] of unconfirmed) if (privacy.whyHidden(place)) ranking.candidates.delete(label);
  ranking.weigh(entries.length);
  return ranking;
}

function lookCloser({ files, written }: Search, ranking: Ranking, privacy: Privacy): Results {
  const all = [...ranking.candidates.values()];
  const measured = best(all, FILES_MEASURED, (each) => ranking.score(each));
  const ordered = best(measured, FILES_MEASURED, (each) => {
    const stats = lstatSync(pathOf(each.place), { throwIfNoEntry: false });
    return stats ? ranking.score(each, stats.size) : 0;
  });

  const { query } = ranking;
  const hits: Hit[] = [];
  let fileCount = all.length;
  for (const { place, score } of ordered) {
    if (hits.length === FILES_READ) break;
    const text = files.quickText(place) ?? '';
    const lines = bestLines(text, ranking, written);
    const matches = score > 0 && (lines.length > 0 || ranking.termsIn(place.relative).length > 0);
    if (matches && !privacy.whyPrivate(place, text)) hits.push({ place, text, lines, score });
    else fileCount--;
  }
  const withLine = ({ place, score, lines }: Hit): number =>
    score + LINE_WEIGHT * (lines[0]?.score ?? 0) * ranking.priorOf(place);
  return { hits: best(hits, FILES_READ, withLine), fileCount, query };
}
