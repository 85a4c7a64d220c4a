import { fail } from '../../../protocol/problem.ts';
import type { ToolOutput } from '../../../protocol/tools.ts';
import { optionalText, requiredText } from '../arguments.ts';
import { topsOf } from '../file-index.ts';
import type { Files } from '../files.ts';
import { listMatching, meansEverything } from '../list-tool.ts';
import { Privacy } from '../privacy.ts';
import { prepareReading } from '../read-tool.ts';
import { failOutside, labelOf } from '../roots.ts';
import type { BuiltinTool } from '../tool.ts';
import { report } from './report.ts';
import { searchFolders, searchText, type Search } from './search.ts';

const MAX_QUERY_CHARS = 500;
const MAX_SECONDS = 20;
/** A small model would answer with the path if it were repeated here, and with "not found" after a denial. */
const NO_SUCH_PATH = '[Searched the whole workspace instead of that path:]';
const GLOB = /^[\w./*-]*\*\.[\w*]+$/;

export function searchTool(open: () => Files): BuiltinTool {
  return {
    name: 'search_files',
    description: 'Find where words or a name occur in the workspace files.',
    inputSchema: {
      type: 'object',
      properties: { query: { type: 'string' }, path: { type: 'string', description: 'Usually left out.' } },
      required: ['query'],
    },
    readOnly: true,
    async prepare(args, context) {
      const { signal, maxChars } = context;
      const written = requiredText(args, 'query');
      if (written.length > MAX_QUERY_CHARS)
        fail('query-too-long', 'That query is too long.', 'Search for a few words.');
      const files = open();
      files.requireRoots();
      if (GLOB.test(written)) return { run: async () => ({ text: await listMatching(files, written, maxChars) }) };

      // Of `src/**/*.ts`, the folder is used.
      const where = optionalText(args, 'path').replace(/[^/\\]*\*.*/s, '');
      const found = meansEverything(where) ? undefined : await files.tryFind(where);
      if (found && !found.isFolder) {
        return prepareReading(files, found, context, ({ text }) =>
          report(searchText(found, text, written), written, maxChars),
        );
      }
      const why = found && new Privacy().whyHidden(found, true);
      if (found && why)
        fail('private-folder', `${labelOf(found)} ${why}, so it is not searched.`, 'Give one file as path.');
      // Small models make up a folder for this argument, and are served better by a search than by an error.
      const missing = !found && !meansEverything(where);
      const outside = missing && files.isOutside(where);
      if (outside && context.userTexts.some((text) => text.includes(where))) failOutside(where);
      const folders = found ? [found] : topsOf(files.roots);
      return {
        async run() {
          const output = await searchInTime({ files, folders, written, signal }, maxChars);
          return missing ? { ...output, text: `${NO_SUCH_PATH}\n${output.text}` } : output;
        },
      };
    },
  };
}

async function searchInTime(search: Search, maxChars: number): Promise<ToolOutput> {
  const timeout = AbortSignal.timeout(MAX_SECONDS * 1000);
  try {
    const results = await searchFolders({ ...search, signal: AbortSignal.any([search.signal, timeout]) });
    return report(results, search.written, maxChars);
  } catch (error) {
    if (!timeout.aborted) throw error;
    fail('search-timeout', `The search took more than ${MAX_SECONDS} seconds.`, 'Give a folder as path.');
  }
}
