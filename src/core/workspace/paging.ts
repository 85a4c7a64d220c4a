import { fail } from '../../protocol/problem.ts';
import type { Position } from './written-path.ts';

/** Room for the note that says how to go on. */
const NOTE_CHARS = 100;

/** A final line break starts no line. */
export function countLines(text: string): number {
  let count = 1;
  for (let at = text.indexOf('\n'); at >= 0 && at < text.length - 1; at = text.indexOf('\n', at + 1)) count++;
  return count;
}

/** From line `first` on, which is counted from 1. A log may have millions, so the others are never split off. */
export function linesFrom(text: string, first: number, most: number): string[] {
  let start = 0;
  for (let line = 1; line < first; line++) {
    start = text.indexOf('\n', start) + 1;
    if (start === 0 || start === text.length) return [];
  }
  return text.slice(start, text.endsWith('\n') ? -1 : undefined).split('\n', Math.max(0, most));
}

/** The asked lines of `text`, as far as they fit, and then how to get the rest. */
export function pageOf(text: string, label: string, position: Position, maxChars: number): string {
  if (!text) return `[${label} is empty.]`;
  const count = countLines(text);
  const { line: first = 1, column = 1, endLine = Infinity } = position;
  const wanted = Math.min(endLine < first ? Infinity : endLine, count);
  const [whole, ...following] = linesFrom(
    text,
    first,
    Math.min(wanted - first + 1, NOTE_CHARS + Math.max(0, maxChars)),
  );
  const opening = whole?.slice(column - 1);
  if (opening === undefined) {
    fail('past-the-end', `${label} has only ${count} lines.`, 'Call read_file with a smaller start_line.');
  }
  if (first === 1 && column === 1 && wanted === count && text.length <= maxChars) return text;

  let room = Math.max(NOTE_CHARS, maxChars - NOTE_CHARS - label.length);
  if (opening.length > room) {
    const piece = cut(opening, room);
    return `${piece}\n[Line ${first} goes on. For more, call read_file with path ${label}:${first}:${column + piece.length}]`;
  }
  const shown: string[] = [];
  for (const line of [opening, ...following]) {
    if (line.length > room) break;
    shown.push(line);
    room -= line.length + 1;
  }
  const last = first + shown.length - 1;
  const more = last < wanted ? ` For more, call read_file with start_line ${last + 1}.` : '';
  return `${shown.join('\n')}\n[Lines ${first}-${last} of ${count}.${more}]`;
}

/** Never parts the halves of a surrogate pair. */
export const cut = (text: string, chars: number): string => text.slice(0, chars).replace(/[\ud800-\udbff]$/, '');

/** As many whole items as fit, each with a line break after it. Always the first. */
export function fitting(items: string[], maxChars: number): string[] {
  let room = maxChars - NOTE_CHARS;
  const over = items.findIndex((item) => (room -= item.length + 1) < 0);
  return over < 0 ? items : items.slice(0, Math.max(1, over));
}

/** Splits at line ends where it can. */
export function partsOf(text: string, maxChars: number): string[] {
  if (text.length <= maxChars) return [text];
  const room = Math.max(NOTE_CHARS, maxChars - NOTE_CHARS);
  const parts: string[] = [];
  for (let start = 0; start < text.length;) {
    const most = cut(text.slice(start), room) || text.slice(start);
    const lineEnd = most.lastIndexOf('\n') + 1;
    const part = start + room < text.length && lineEnd > room / 2 ? most.slice(0, lineEnd) : most;
    parts.push(part);
    start += part.length;
  }
  return parts;
}
