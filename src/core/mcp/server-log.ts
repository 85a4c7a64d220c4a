import { stripVTControlCharacters } from 'node:util';

const LINES_PER_SECOND = 200;
const LINE_CHARS = 2000;
const SCANNED_CHARS = 64 * 1024;

/** A server's text made fit to show: no secrets, no escape sequences, no more than a screenful. */
export function tidyLine(line: string, redact: (text: string) => string): string {
  // Redacting before the final cut keeps that cut from leaving half a secret.
  const plain = redact(stripVTControlCharacters(line.slice(0, SCANNED_CHARS))).replace(/[^\P{Cc}\t\n]/gu, ' ');
  return plain.length > LINE_CHARS ? `${plain.slice(0, LINE_CHARS)}…` : plain;
}

/** A log that a flood cannot swamp. */
export function throttled(write: (line: string) => void): (line: string) => void {
  let secondBegan = 0;
  let lines = 0;
  return (line) => {
    if (Date.now() - secondBegan >= 1000) [secondBegan, lines] = [Date.now(), 0];
    if (++lines <= LINES_PER_SECOND) write(line);
    else if (lines === LINES_PER_SECOND + 1) write('Too much output: the rest of this second is left out.');
  };
}
