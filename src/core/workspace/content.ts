import { isUtf8 } from 'node:buffer';
import { lstatSync, readFileSync } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import path from 'node:path';
import { fail, messageOf } from '../../protocol/problem.ts';
import type { Image } from '../../protocol/tools.ts';
import { MEGABYTE } from '../config/config-file.ts';

export const MAX_SEARCHED_BYTES = 4 * MEGABYTE;
const MAX_FILE_BYTES = 32 * MEGABYTE;
const IMAGE_TYPES: Record<string, string> = {
  '.png': 'image/png',
  '.jpg': 'image/jpeg',
  '.jpeg': 'image/jpeg',
  '.webp': 'image/webp',
  '.gif': 'image/gif',
};

export interface Content {
  text: string;
  image?: Image;
  /** A line to put before the text. */
  warning?: string;
}

export const decode = (bytes: Uint8Array): string => new TextDecoder().decode(bytes);
/** In pieces: on millions of lines, one `replaceAll` would take ten times the text's memory. */
export const plainLineEnds = (text: string): string =>
  text.includes('\r') ? text.replace(/[^]{1,65536}\n?/g, (piece) => piece.split('\r\n').join('\n')) : text;
export const isPdf = (bytes: Buffer): boolean => bytes.toString('latin1', 0, 5) === '%PDF-';

export async function readBytes(file: string, label: string, maxBytes = MAX_FILE_BYTES): Promise<Buffer> {
  const unreadable = (error: unknown): never =>
    fail('file-unreadable', `${label} cannot be read.`, 'Check its permissions.', { detail: messageOf(error) });
  const stats = await stat(file).catch(unreadable);
  // Opening a pipe or a device could wait for ever.
  if (!stats.isFile()) fail('not-a-file', `${label} is not a regular file.`, 'Choose another file.');
  if (stats.size > maxBytes) {
    fail('file-too-large', `${label} is larger than ${maxBytes / MEGABYTE} MB.`, 'Split it, or choose another file.');
  }
  return readFile(file).catch(unreadable);
}

export function requireText(bytes: Buffer, label: string): void {
  if (!bytes.includes(0)) return;
  fail('not-text', `${label} is a binary file, or text saved as UTF-16.`, 'If it is text, save it as UTF-8.');
}

export async function readContent(file: string, label: string, signal?: AbortSignal): Promise<Content> {
  const bytes = await readBytes(file, label);
  if (isPdf(bytes)) {
    const { readPdf } = await import('./extract/extract.ts');
    return { text: await readPdf(bytes, label, signal) };
  }
  const mimeType = IMAGE_TYPES[path.extname(file).toLowerCase()];
  if (mimeType) return { text: `${label} is an image.`, image: { mimeType, data: bytes.toString('base64') } };
  requireText(bytes, label);
  const warning = isUtf8(bytes) ? '' : `[${label} is not saved as UTF-8, so some letters cannot be shown.]\n`;
  return { text: decode(bytes), warning };
}

/** Undefined for anything but a small text file. Synchronous, which is several times as fast for many files. */
export function searchableText(file: string): string | undefined {
  try {
    const stats = lstatSync(file);
    if (!stats.isFile() || stats.size > MAX_SEARCHED_BYTES) return undefined;
    const bytes = readFileSync(file);
    return bytes.includes(0) ? undefined : decode(bytes);
  } catch {
    return undefined;
  }
}
