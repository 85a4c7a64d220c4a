import ignore from 'ignore';
import { optionalText } from './arguments.ts';
import { readFolder, topsOf, walk, type Entry } from './file-index.ts';
import type { Files } from './files.ts';
import { fitting } from './paging.ts';
import { consentFor, Privacy } from './privacy.ts';
import { labelOf, type Place } from './roots.ts';
import type { BuiltinTool, CallContext, PreparedCall } from './tool.ts';
import { tidyPath } from './written-path.ts';

/** Deeper levels are listed while the whole stays this short, which saves a step in a small project. */
const SHORT_LISTING = 50;
const MAX_LISTED = 300;

export function listTool(files: () => Files): BuiltinTool {
  return {
    name: 'list_files',
    description: 'List the files in the workspace, or in one folder of it.',
    inputSchema: { type: 'object', properties: { path: { type: 'string' } } },
    readOnly: true,
    prepare: async (args, context) => prepareListing(files(), optionalText(args, 'path'), context),
  };
}

export const meansEverything = (written: string): boolean => /^[\s./\\*]?[/\\*]*$/.test(written.trim());

export async function prepareListing(files: Files, written: string, context: CallContext): Promise<PreparedCall> {
  files.requireRoots();
  const { maxChars, userTexts } = context;
  if (meansEverything(written))
    return { run: async () => ({ text: await listFolders(files, topsOf(files.roots), maxChars) }) };
  if (written.includes('*')) return { run: async () => ({ text: await listMatching(files, written, maxChars) }) };

  const found = await files.find(written);
  if (!found.isFolder)
    return { run: async () => ({ text: `${labelOf(found)} is a file. Call read_file to read it.` }) };
  const privacy = new Privacy();
  const why = privacy.whyHidden(found, true);
  return {
    approval: consentFor(found, why, userTexts),
    async run() {
      if (!why) return { text: await listFolders(files, [found], maxChars) };
      const hidden: Entry[] = [];
      const visible = await readFolder(files.roots, found, privacy, hidden);
      return { text: render([...visible, ...hidden], maxChars) || `${labelOf(found)} is empty.` };
    },
  };
}

export async function listFolders(files: Files, folders: Place[], maxChars: number): Promise<string> {
  const entries = await walk(files.roots, folders, SHORT_LISTING + 1);
  const depthOf = (entry?: Entry): number => entry?.relative.split('/').length ?? Infinity;
  const tooDeep = Math.max(depthOf(entries[SHORT_LISTING]), depthOf(entries[0]) + 1);
  const shown = entries.filter((entry) => depthOf(entry) < tooDeep);
  const parents = new Set(shown.map((entry) => labelOf(entry).replace(/\/?[^/]*$/, '')));
  const leaves = shown.filter((entry) => !parents.has(labelOf(entry)));
  return render(leaves, maxChars) || 'There are no files here, or only ignored ones.';
}

export async function listMatching(files: Files, glob: string, maxChars: number): Promise<string> {
  const pattern = ignore({ allowRelativePaths: true }).add(tidyPath(glob).replace(/^\.\//, ''));
  const privacy = new Privacy();
  const matches = (await files.index.entries()).filter(
    (entry) => !entry.isFolder && pattern.ignores(labelOf(entry)) && !privacy.whyHidden(entry),
  );
  return render(matches, maxChars) || `No file matches ${glob}.`;
}

function render(entries: Entry[], maxChars: number): string {
  // Folders lead to the rest, so they are the last to be left out.
  const ordered = [...entries.filter((entry) => entry.isFolder), ...entries.filter((entry) => !entry.isFolder)];
  const labels = ordered.slice(0, MAX_LISTED).map((entry) => labelOf(entry) + (entry.isFolder ? '/' : ''));
  const shown = fitting(labels, maxChars).sort();
  const left = entries.length - shown.length;
  return shown.join('\n') + (left ? `\n[${left} more. Call search_files to find a file by name.]` : '');
}
