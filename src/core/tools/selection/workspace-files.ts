import type { Clue } from './clues.ts';
import type { Match } from './ranking.ts';
import { shapeOf } from './shapes.ts';
import { termsOf } from './words.ts';

// All are stems.
const LOOKING = ['read', 'list', 'search'];
const FILES = ['file', 'directori', 'folder', 'path'];
const CHANGING = ['creat', 'write', 'updat', 'move', 'delet', 'copi'];
const CLOSE_FIELD = 4;

/**
 * The built-in tools read, list and search the workspace, and a small model does worse among look-alikes. So when that
 * is all that a message asks, this says how many of the best matches to keep, in case the files are a server's.
 */
export function lookAlikesToKeep(text: string, clues: Clue[], [best]: Match[]): number | undefined {
  const name = termsOf(best?.tool.originalName ?? '');
  if (!hasAny(name, LOOKING) || !hasAny(name, FILES)) return undefined;
  const shapes = text.split(/\s+/).map((piece) => shapeOf(piece)?.name);
  if (shapes.includes('path') || clues.some(({ terms }) => hasAny(terms, CHANGING))) return undefined;
  const files = shapes.filter((shape) => shape === 'file').length;
  if (files === 1 && name.includes('read')) return 1;
  return files > 0 || hasAny(termsOf(text), FILES) ? CLOSE_FIELD : undefined;
}

export function isAboutWorkspace(text: string): boolean {
  return (
    /\b(this|the|our) (code(base)?|project|repo(sitory)?|workspace)\b|\bwhich files?\b/i.test(text) || asksWhere(text)
  );
}

/** About a place in the code. A place on earth has a proper name, or a verb of its own. */
export function asksWhere(text: string): boolean {
  const done = /\bwhere (is|are) .*(ed|en|set)\?/i;
  const unnamed = /^[Ww]here (is|are|does) (?!my |(it|this|that|they)\W*$)(?!.*\b[A-Z][a-z]+\b)/;
  const onEarth = /\b(located|situated|based|buried|filmed|headquartered|spoken|eaten|played|from(?=\?)|nearest)\b/i;
  return (done.test(text) || unnamed.test(text)) && !onEarth.test(text);
}

export function mayBeAboutFiles(text: string): boolean {
  const ofCode =
    /\b(files?|code|functions?|class(es)?|methods?|modules?|tests?|readme|docs|notes|defined|implemented|(docker|make)file|why|my (project|app|repo))\b/i;
  const identifier = /\b[a-z]+[A-Z][a-z]/;
  return isAboutWorkspace(text) || ofCode.test(text) || identifier.test(text) || /\w\.[a-z]{1,4}\b/i.test(text);
}

/** What a message asks for besides a look at files. */
export function besidesLooking(clues: Clue[]): Clue[] {
  return clues.filter(({ terms }) => !hasAny(terms, [...LOOKING, ...FILES, 'text', 'open']));
}

function hasAny(terms: string[], wanted: string[]): boolean {
  return terms.some((term) => wanted.includes(term));
}
