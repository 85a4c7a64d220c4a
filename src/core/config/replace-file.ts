import { writeFile } from 'node:fs/promises';

/** Replaces a file all at once, or not at all. Without a `mode` it keeps its own. */
export async function replaceFile(file: string, data: string | Buffer, mode?: number): Promise<void> {
  const { default: writeAtomically } = await import('write-file-atomic');
  // The library would take the short write of a filling disk for a whole one. `writeFile` goes on, and fails.
  await writeAtomically(file, '', { mode, tmpfileCreated: (temporary) => writeFile(temporary, data) });
}
