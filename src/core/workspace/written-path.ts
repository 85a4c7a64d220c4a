import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { fail } from '../../protocol/problem.ts';
import { expandTilde } from '../config/paths.ts';
import { placeOf, type Place, type Root } from './roots.ts';

const MAX_PATH_CHARS = 4096;

export interface Position {
  line?: number;
  endLine?: number;
  column?: number;
}

/** Splits `a.ts:12`, `a.ts:12:5`, `a.ts:12-20` and `a.ts#L12-L20`. */
export function splitPosition(written: string): Position & { file: string } {
  const match = /(?::|#L)(\d{1,9})(?::(\d{1,9})|[-–]L?(\d{1,9}))?:?$/.exec(written);
  if (!match) return { file: written };
  const [line, column, endLine] = match.slice(1).map((digits) => Number(digits) || undefined);
  return { file: written.slice(0, match.index), line, column, endLine };
}

export function tidyPath(written: string): string {
  if (written.length > MAX_PATH_CHARS) fail('bad-path', 'That path is too long.', 'Give only the path of a file.');
  const bare = written.trim().replace(/^(["'`])(.*)\1$/, '$2');
  if (/^https?:\/\//i.test(bare)) fail('bad-path', `${bare} is a web address, not a file.`, 'Call fetch_url for it.');
  return expandTilde(fromUrl(bare)).replaceAll('\\', '/');
}

function fromUrl(written: string): string {
  try {
    return written.startsWith('file://') ? fileURLToPath(written) : written;
  } catch {
    return written.slice('file://'.length);
  }
}

export const isAbsolute = (tidy: string): boolean => /^(?:\/|[a-z]:\/)/i.test(tidy);

/** Where a tidied path points if taken at its word: nowhere when it is outside, and one place for each folder. */
export function literalPlaces(roots: Root[], tidy: string): Place[] {
  if (isAbsolute(tidy) && !path.isAbsolute(tidy)) return [];
  const bare = tidy.replace(/^\.\//, '');
  const named = roots.find(({ prefix }) => prefix && `${bare}/`.startsWith(prefix));
  const paths = named
    ? [path.join(named.folder, bare.slice(named.prefix.length))]
    : roots.map((root) => path.resolve(root.folder, tidy));
  return [...new Set(paths)].flatMap((each) => placeOf(roots, each) ?? []);
}

/** What small models mean by a leading slash, an `@`, the folder's own name or a made-up parent. */
export function otherReadings(roots: Root[], tidy: string): string[] {
  const bare = tidy.replace(/^(?:@|\.?\/)/, '');
  const parents = ['path/to/your', 'path/to', 'workspace', ...roots.map((root) => path.basename(root.folder))];
  const inner = parents.filter((parent) => `${bare}/`.startsWith(`${parent}/`));
  return [bare, ...inner.map((parent) => bare.slice(parent.length + 1))].filter((each) => each !== tidy);
}
