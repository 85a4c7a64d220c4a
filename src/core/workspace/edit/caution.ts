import path from 'node:path';
import type { EditPreview } from '../../../protocol/tools.ts';
import { countLines } from '../paging.ts';
import { isMcpConfig } from '../privacy.ts';
import { labelOf, type Place } from '../roots.ts';

/** Files that decide what runs, what the model is told, or what it may see. */
const CONTROLLING =
  /(?:^|\/)(?:\.(?:git|hg|husky|githooks|vscode|idea|cursor|claude|roo|gemini|continue|zed|devcontainer)(?:\/|$)|(?:\.git(?:ignore|attributes|modules|config)|\.(?:editorconfig|devcontainer\.json)|[^/]*\.code-workspace|AGENTS\.md)$)|^config\.json$/i;
const LARGE_DELETION_LINES = 20;

/** Why this edit has to be seen, whatever was allowed before. */
export function cautionAbout(place: Place, asWritten: string, { before = '', after }: EditPreview): string | undefined {
  const label = labelOf(place);
  // The open folder may itself be a `.vscode` or a `.git`.
  const opened = `${path.basename(place.root.real)}/${place.relative}`;
  const config = isMcpConfig(place.relative, before) || isMcpConfig(place.relative, after);
  if (config || [place.relative, opened, asWritten].some((name) => CONTROLLING.test(name))) {
    return `${label} controls what runs or what the model sees.`;
  }
  const had = countLines(before);
  const lost = had - (after.trim() ? countLines(after) : 0);
  if (lost >= LARGE_DELETION_LINES || (before.trim() && lost > had / 2)) {
    return `This removes ${lost} of the ${had} lines in ${label}.`;
  }
  return undefined;
}
