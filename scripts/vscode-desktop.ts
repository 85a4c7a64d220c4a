import path from 'node:path';
import { downloadAndUnzipVSCode } from '@vscode/test-electron';
import { messageOf } from '../src/protocol/problem.ts';

export const hasScreen = process.platform !== 'linux' || !!(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);

/** The executable of a desktop VS Code in .cache/; undefined where one cannot be shown or downloaded. */
export async function downloadDesktop(): Promise<string | undefined> {
  if (!hasScreen || process.env.PANNIER_CODE_SERVER) return undefined;
  try {
    return await downloadAndUnzipVSCode({ cachePath: path.resolve('.cache/vscode') });
  } catch (error) {
    console.warn(`VS Code could not be downloaded (${messageOf(error)}), so code-server takes its place.`);
    return undefined;
  }
}
