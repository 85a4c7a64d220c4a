import type { Candidate } from './candidate.ts';
import type { Clue } from './clues.ts';
import { shapeOf } from './shapes.ts';
import { termsOf } from './words.ts';

const READING = ['read', 'get', 'view', 'list', 'text', 'file', 'content', 'path', 'multipl', 'media'];

/** Whether the best match would only do what the built-in tools do: read a file that is named without a full path. */
export function onlyReadsWorkspaceFile(text: string, best: Candidate | undefined): boolean {
  const shapes = text.split(/\s+/).map((piece) => shapeOf(piece)?.name);
  const name = termsOf(best?.originalName ?? '');
  return shapes.includes('file') && !shapes.includes('path') && name.includes('file') && name.includes('read');
}

/** What a message asks for besides the reading of a file. */
export function besidesReading(clues: Clue[]): Clue[] {
  return clues.filter(({ terms }) => !terms.some((term) => READING.includes(term)));
}
