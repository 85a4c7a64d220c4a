/* eslint-disable no-control-regex -- finding control characters is this file's job */

/**
 * Text that cannot drive a terminal. Each character is judged alone, so a sequence split across deltas is as harmless
 * as a whole one.
 */
export function printable(text: string): string {
  return text.replaceAll('\r', '').replace(/[\0-\x08\x0b-\x1f\x7f-\x9f]/g, escape);
}

/** For what the user consents to: characters that would be invisible, or would reorder the line, are spelled out. */
export function exact(text: string): string {
  return text.replace(/[^\P{C}\n\t]|[\u2028\u2029]/gu, escape);
}

/** `JSON.stringify` leaves DEL and the C1 controls raw, and some terminals obey them. */
export function printableJson(value: unknown): string {
  return printable(JSON.stringify(value));
}

export function oneLine(text: string, length: number): string {
  const line = text
    .slice(0, length * 4)
    .replace(/\s+/g, ' ')
    .trim();
  return line.length > length ? `${line.slice(0, length - 1)}…` : line;
}

function escape(character: string): string {
  return character.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}
