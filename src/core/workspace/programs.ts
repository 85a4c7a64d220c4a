import { accessSync, constants } from 'node:fs';
import path from 'node:path';

/** The program's full path. Left to itself, a spawn may pick one that the workspace brought along. */
export function findProgram(name: string, preferred: string[] = []): string | undefined {
  const file = process.platform === 'win32' ? `${name}.exe` : name;
  const folders = (process.env.PATH ?? '').split(path.delimiter).filter((folder) => path.isAbsolute(folder));
  const installed = folders.filter((folder) => path.basename(folder) !== '.bin');
  return [...preferred, ...installed.map((folder) => path.join(folder, file))].find(isExecutable);
}

function isExecutable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}
