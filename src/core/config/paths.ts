import { realpath } from 'node:fs/promises';
import { homedir } from 'node:os';
import path from 'node:path';

export function expandTilde(text: string): string {
  return text.replace(/^~(?=$|[\\/])/, () => homedir());
}

/** With forward slashes. Undefined when `file` is outside `folder`, as a sibling whose name starts the same is. */
export function relativeInside(folder: string, file: string): string | undefined {
  const parts = path.relative(folder, file).split(path.sep);
  return parts[0] === '..' || path.isAbsolute(parts.join(path.sep)) ? undefined : parts.join('/');
}

export function isInside(file: string, folders: string[]): boolean {
  return folders.some((folder) => relativeInside(folder, file) !== undefined);
}

/** Whether an existing file is in one of the folders once links are followed. */
export async function reallyInside(file: string, folders: string[]): Promise<boolean> {
  const real = await realpath(file);
  return isInside(real, await Promise.all(folders.map((folder) => realpath(folder).catch(() => folder))));
}
