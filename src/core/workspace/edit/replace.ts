import { fail } from '../../../protocol/problem.ts';
import { plainLineEnds } from '../content.ts';
import { cut } from '../paging.ts';

export interface Change {
  oldText: string;
  newText: string;
}

interface Replacement {
  start: number;
  end: number;
  text: string;
}

interface Line {
  start: number;
  text: string;
}

const ENOUGH_MATCHES = 5;
const MAX_QUOTED_CHARS = 200;
const indentOf = (line: string): string => /^[ \t]*/.exec(line)?.[0] ?? '';
const bare = (line: string): string => line.slice(indentOf(line).length).trimEnd();

/**
 * Finds the one place in `content` that `oldText` means. Line ends may differ, and so may the indentation of whole
 * lines; the new text then takes the file's. `show` turns a piece of `content` into what the model has read.
 */
export function findReplacement(
  content: string,
  change: Change,
  label: string,
  show: (piece: string) => string,
): Replacement {
  const [oldText, newText] = [plainLineEnds(change.oldText), plainLineEnds(change.newText)];
  const exact = exactMatches(content, oldText, newText);
  const [match, ...others] = exact.length ? exact : reindentedMatches(linesOf(content), oldText, newText);
  if (!match) {
    const near = nearestLine(linesOf(content), oldText);
    const hint = near ? ` The nearest line is: ${cut(show(near), MAX_QUOTED_CHARS)}` : '';
    fail('edit-no-match', `old_text is not in ${label}.`, `Call read_file and copy the text exactly.${hint}`);
  }
  if (others.length) {
    const lines = [match, ...others].map(({ start }) => content.slice(0, start).split('\n').length);
    fail(
      'edit-ambiguous',
      `old_text is in ${label} more than once (lines ${[...new Set(lines)].join(', ')}).`,
      'Add the line before or after it to old_text and new_text.',
    );
  }
  const lineEnd = content.indexOf('\n', match.start);
  const crlf = content[(lineEnd < 0 ? content.lastIndexOf('\n') : lineEnd) - 1] === '\r';
  return crlf ? { ...match, text: match.text.replaceAll('\n', '\r\n') } : match;
}

/** Overlapping ones too. */
function offsetsOf(piece: string, text: string): number[] {
  const offsets: number[] = [];
  for (let at = text.indexOf(piece); at >= 0 && offsets.length < ENOUGH_MATCHES; at = text.indexOf(piece, at + 1))
    offsets.push(at);
  return offsets;
}

function exactMatches(content: string, oldText: string, text: string): Replacement[] {
  const plain = plainLineEnds(content);
  const inContent = (offset: number): number => {
    let at = 0;
    for (let seen = 0; seen < offset; seen++) at += content.startsWith('\r\n', at) ? 2 : 1;
    return at;
  };
  return offsetsOf(oldText, plain).map((at) => ({ start: inContent(at), end: inContent(at + oldText.length), text }));
}

function reindentedMatches(lines: Line[], oldText: string, newText: string): Replacement[] {
  const wanted = oldText.replace(/\n$/, '').split('\n');
  const joined = (texts: string[]): string => `\n${texts.map(bare).join('\n')}\n`;
  const haystack = joined(lines.map((line) => line.text));
  const matches: Replacement[] = [];
  for (const at of offsetsOf(joined(wanted), haystack)) {
    const index = haystack.slice(0, at).split('\n').length - 1;
    const [first, last] = [lines[index], lines[index + wanted.length - 1]];
    if (!first || !last) continue;
    const found = lines.slice(index, index + wanted.length).map((line) => line.text);
    const text = reindent(oldText.endsWith('\n') ? newText.replace(/\n$/, '') : newText, wanted, found);
    // A place that cannot be re-indented still makes any other ambiguous, so nothing is chosen.
    if (text === undefined) return [];
    matches.push({ start: first.start, end: last.start + last.text.length, text });
  }
  return matches;
}

/** Undefined unless each indentation that the model wrote stands for just one in the file. */
function reindent(newText: string, written: string[], found: string[]): string | undefined {
  const indents = new Map<string, string>();
  for (const [index, line] of written.entries()) {
    if (!bare(line)) continue;
    const actual = indentOf(found[index] ?? '');
    if ((indents.get(indentOf(line)) ?? actual) !== actual) return undefined;
    indents.set(indentOf(line), actual);
  }
  if (!indents.size) return undefined;
  const longestFirst = [...indents].sort(([a], [b]) => b.length - a.length);
  const shift = (line: string): string => {
    const [from, to] = longestFirst.find(([indent]) => line.startsWith(indent)) ?? ['', ''];
    return line && to + line.slice(from.length);
  };
  return newText.split('\n').map(shift).join('\n');
}

function linesOf(content: string): Line[] {
  let next = 0;
  return content.split('\n').map((text) => {
    const start = next;
    next += text.length + 1;
    return { start, text: text.replace(/\r$/, '') };
  });
}

function nearestLine(lines: Line[], oldText: string): string | undefined {
  const wordsOf = (text: string): Set<string> => new Set(text.toLowerCase().match(/\w+/g));
  const wanted = wordsOf(oldText.trim().split('\n')[0] ?? '');
  let nearest: string | undefined;
  let bestShare = 0.3;
  for (const { text } of lines) {
    const words = [...wordsOf(text)];
    const share = words.filter((word) => wanted.has(word)).length / Math.max(words.length, wanted.size);
    if (share > bestShare) [nearest, bestShare] = [text, share];
  }
  return nearest;
}
