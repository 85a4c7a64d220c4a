import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setImmediate as breathe } from 'node:timers/promises';
import { MAX_SEARCHED_BYTES, searchableText } from '../content.ts';
import { MAX_ENTRIES, walk } from '../file-index.ts';
import type { Files } from '../files.ts';
import { ALWAYS_IGNORED } from '../ignore-rules.ts';
import type { Privacy } from '../privacy.ts';
import { findProgram } from '../programs.ts';
import type { Place, Root } from '../roots.ts';

/** Counting further would not change a file's rank. */
const MAX_LINES_PER_FILE = 200;
/** Windows allows a command line 32,767 characters. */
const MAX_GLOB_CHARS = 24_000;

/** Is told of each file with matches, and gets the matched pieces. Hidden files may be among them. */
type OnFile = (place: Place, pieces: string[]) => void;

interface Scan {
  files: Files;
  privacy: Privacy;
  pattern: string;
  signal: AbortSignal;
  onFile: OnFile;
}

export async function scanFolder(folder: Place, scan: Scan): Promise<void> {
  scan.signal.throwIfAborted();
  const ripgrep = findProgram('rg', scan.files.editor?.ripgrepPaths);
  if (!ripgrep || !(await scanWithRipgrep(ripgrep, folder, scan))) await scanInProcess(folder, scan);
}

/** False when ripgrep did not work. */
async function scanWithRipgrep(program: string, folder: Place, scan: Scan): Promise<boolean> {
  const { root, relative } = folder;
  const args = [
    // A config file could name a preprocessor, which is a command. Ignore files it reads a little unlike git, and it
    // would wait for ever on one that links to a device.
    ...['--no-config', '--no-ignore', '--hidden', '--no-messages', '--encoding=none'],
    ...foldersToSkip(root, scan).map((glob) => `--glob=!${glob}`),
    ...['--ignore-case', '--only-matching', '--heading', '--with-filename', '--null', '--no-line-number'],
    ...[`--max-filesize=${MAX_SEARCHED_BYTES}`, `--max-count=${MAX_LINES_PER_FILE}`, '--path-separator=/'],
    ...[`--regexp=${scan.pattern}`, '--', `./${relative}`],
  ];
  const child = spawn(program, args, {
    cwd: root.real,
    signal: scan.signal,
    stdio: ['ignore', 'pipe', 'ignore'],
    windowsHide: true,
  });
  let rest = '';
  let found = false;
  // Each file is its name, a NUL, one match to a line, and an empty line. A name may hold line breaks, but no NUL.
  const take = (chunk: string): void => {
    const text = rest + chunk;
    let start = 0;
    for (let nameEnd = text.indexOf('\0'); nameEnd >= 0; nameEnd = text.indexOf('\0', start)) {
      const end = text.indexOf('\n\n', nameEnd);
      if (end < 0) break;
      const place = { root, relative: text.slice(start + './'.length, nameEnd) };
      const pieces = text.slice(nameEnd + 1, end);
      if (!pieces.includes(': WARNING: stopped searching binary file')) scan.onFile(place, pieces.split('\n'));
      found = true;
      start = end + 2;
    }
    rest = text.slice(start);
  };
  child.stdout.setEncoding('utf8').on('data', take);
  const [status] = await once(child, 'close').catch(() => []);
  scan.signal.throwIfAborted();
  take('\n');
  // 1 is "no match"; 2 is also what one unreadable file gives.
  return found || status === 1;
}

/** This only saves time: whatever hidden file is scanned all the same is dropped afterwards. */
function foldersToSkip(root: Root, { files, privacy }: Scan): string[] {
  const globs = [...ALWAYS_IGNORED];
  let room = MAX_GLOB_CHARS;
  for (const folder of files.index.hiddenFolders) {
    if (folder.root !== root || ALWAYS_IGNORED.includes(folder.name) || /[*?[\]{}\\\p{C}]/u.test(folder.relative))
      continue;
    room -= `--glob=!/${folder.relative}/ `.length;
    if (room < 0) break;
    if (privacy.whyHidden(folder, true)) globs.push(`/${folder.relative}/`);
  }
  return globs;
}

async function scanInProcess(folder: Place, { files, pattern, signal, onFile }: Scan): Promise<void> {
  let rested = performance.now();
  for (const entry of await walk(files.roots, [folder], MAX_ENTRIES)) {
    if (entry.isFolder || entry.isLink) continue;
    const pieces = piecesIn(searchableText(entry.path) ?? '', pattern);
    if (pieces.length) onFile(entry, pieces);
    if (performance.now() - rested < 10) continue;
    await breathe(undefined, { signal });
    rested = performance.now();
  }
}

export function piecesIn(text: string, pattern: string): string[] {
  const pieces: string[] = [];
  let lines = 0;
  let lineEnd = -1;
  for (const match of text.matchAll(new RegExp(pattern, 'gi'))) {
    if (match.index > lineEnd) {
      if (++lines > MAX_LINES_PER_FILE) break;
      lineEnd = text.indexOf('\n', match.index) >>> 0;
    }
    pieces.push(match[0]);
  }
  return pieces;
}
