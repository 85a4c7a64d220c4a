import { fail } from '../../../protocol/problem.ts';
import type { ToolOutput } from '../../../protocol/tools.ts';
import { optionalText, requiredText } from '../arguments.ts';
import { topsOf } from '../file-index.ts';
import type { Files } from '../files.ts';
import { listMatching, meansEverything } from '../list-tool.ts';
import { fitting } from '../paging.ts';
import { consentFor, Privacy } from '../privacy.ts';
import { labelOf, pathOf, type Place } from '../roots.ts';
import type { BuiltinTool, CallContext, PreparedCall } from '../tool.ts';
import { searchFolders, searchText, type Results } from './search.ts';

const MAX_QUERY_CHARS = 500;
const MAX_SECONDS = 20;
const MAX_FILES = 8;
const MAX_LINES = 16;

export function searchTool(files: () => Files): BuiltinTool {
  return {
    name: 'search_files',
    description: 'Find where words or a name occur in the workspace files.',
    inputSchema: {
      type: 'object',
      properties: { query: { type: 'string' }, path: { type: 'string' } },
      required: ['query'],
    },
    readOnly: true,
    async prepare(args, context) {
      const query = requiredText(args, 'query');
      if (query.length > MAX_QUERY_CHARS) fail('query-too-long', 'That query is too long.', 'Search for a few words.');
      files().requireRoots();
      if (/^[\w./*-]*\*\.[\w*]+$/.test(query))
        return { run: async () => ({ text: await listMatching(files(), query, context.maxChars) }) };
      const written = optionalText(args, 'path');
      if (meansEverything(written)) return inFolders(files(), topsOf(files().roots), query, context);
      const found = await files().find(written);
      if (!found.isFolder) return inFile(files(), found, query, context);
      return inFolders(files(), [found], query, context);
    },
  };
}

async function inFile(files: Files, place: Place, query: string, context: CallContext): Promise<PreparedCall> {
  const { text } = await files.read(place, context.signal);
  return {
    approval: consentFor(place, new Privacy().whyPrivate(place, text), context.userTexts),
    run: async () => render(searchText(place, text, query), query, context.maxChars),
  };
}

function inFolders(files: Files, folders: Place[], query: string, { signal, maxChars }: CallContext): PreparedCall {
  return {
    async run() {
      const timeout = AbortSignal.timeout(MAX_SECONDS * 1000);
      try {
        return render(await searchFolders(files, folders, query, AbortSignal.any([signal, timeout])), query, maxChars);
      } catch (error) {
        if (!timeout.aborted) throw error;
        fail('search-timeout', `The search took more than ${MAX_SECONDS} seconds.`, 'Give a folder as path.');
      }
    },
  };
}

function render({ hits, asAsked }: Results, query: string, maxChars: number): ToolOutput {
  if (!hits.length) return { text: `Nothing matches "${query}". Try other words, or call list_files.` };
  const top = hits.slice(0, MAX_FILES);
  const blocks = top.map(({ place, lines }) => {
    const shown = lines.slice(0, Math.floor(MAX_LINES / top.length));
    return shown.map(({ number, text }) => `${labelOf(place)}:${number}: ${text}`).join('\n') || labelOf(place);
  });
  const shown = fitting(blocks, maxChars);
  return {
    text: (asAsked ? '' : `[Nothing has exactly "${query}". The nearest:]\n`) + shown.join('\n'),
    references: top.slice(0, shown.length).map(({ place, lines }) => ({ path: pathOf(place), line: lines[0]?.number })),
  };
}
