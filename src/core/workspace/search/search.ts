import { statSync } from 'node:fs';
import { pathOf, type Place } from '../roots.ts';
import type { Files } from '../files.ts';
import { Privacy } from '../privacy.ts';
import { bestLines, type Line } from './lines.ts';
import { readQuery, type Query } from './query.ts';
import { best, Ranking } from './rank.ts';
import { piecesIn, scanFolder } from './scan.ts';

/** Each round looks more closely at fewer files. */
const FILES_MEASURED = 300;
const FILES_READ = 24;

export interface Hit {
  place: Place;
  score: number;
  /** Best first; empty when only the path matches. */
  lines: Line[];
}

export interface Results {
  hits: Hit[];
  /** False when the very text is nowhere, and these only have some of its words. */
  asAsked: boolean;
}

export async function searchFolders(
  files: Files,
  folders: Place[],
  written: string,
  signal: AbortSignal,
): Promise<Results> {
  for (const [attempt, query] of readQuery(written).entries()) {
    const hits = await findHits(files, folders, query, written, signal);
    if (hits.length) return { hits, asAsked: attempt === 0 };
  }
  return { hits: [], asAsked: true };
}

export function searchText(place: Place, text: string, written: string): Results {
  for (const [attempt, query] of readQuery(written).entries()) {
    const ranking = new Ranking(query);
    ranking.weigh(1);
    const lines = bestLines(text, ranking, written);
    if (lines.length) return { hits: [{ place, score: 1, lines }], asAsked: attempt === 0 };
  }
  return { hits: [], asAsked: true };
}

async function findHits(
  files: Files,
  folders: Place[],
  query: Query,
  written: string,
  signal: AbortSignal,
): Promise<Hit[]> {
  const privacy = new Privacy();
  const ranking = new Ranking(query);
  const onFile = (place: Place, pieces: string[]): void => ranking.add(place, pieces);
  const scan = { files, privacy, pattern: query.pattern, signal, onFile };
  const [entries] = await Promise.all([files.index.entries(), ...folders.map((folder) => scanFolder(folder, scan))]);

  const inPath = new RegExp(query.pattern, 'i');
  const named: Place[] = [];
  for (const entry of entries) {
    if (entry.isFolder || entry.isLink || !folders.some((folder) => contains(folder, entry))) continue;
    const unsaved = files.unsavedText(entry);
    if (unsaved !== undefined) ranking.add(entry, piecesIn(unsaved, query.pattern));
    if (inPath.test(entry.relative)) named.push(entry);
  }
  for (const place of named) if (!ranking.candidates.has(place.root.prefix + place.relative)) ranking.add(place, []);
  ranking.weigh(entries.length);

  const all = [...ranking.candidates.values()];
  for (const candidate of all) candidate.score = ranking.score(candidate) * ranking.priorOf(candidate.place);
  const measured = best(all).slice(0, FILES_MEASURED);
  for (const candidate of measured)
    candidate.score =
      ranking.score(candidate, statSync(pathOf(candidate.place), { throwIfNoEntry: false })?.size) *
      ranking.priorOf(candidate.place);

  const hits: Hit[] = [];
  for (const { place, score } of best(measured)) {
    if (hits.length === FILES_READ) break;
    const text = files.quickText(place) ?? '';
    if (privacy.whyPrivate(place, text)) continue;
    const lines = bestLines(text, ranking, written);
    if (lines.length || inPath.test(place.relative))
      hits.push({ place, lines, score: score + 0.6 * (lines[0]?.score ?? 0) * ranking.priorOf(place) });
  }
  return best(hits);
}

const contains = (folder: Place, place: Place): boolean =>
  folder.root === place.root && (!folder.relative || place.relative.startsWith(`${folder.relative}/`));
