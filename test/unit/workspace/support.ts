import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import path from 'node:path';
import type { CallContext } from '../../../src/core/workspace/tool.ts';
import { Workspace, type WorkspaceOptions } from '../../../src/core/workspace/workspace.ts';
import { formatProblem, ProblemError } from '../../../src/protocol/problem.ts';
import { scratch } from '../../support/scratch.ts';

export const contextWith = (more: Partial<CallContext> = {}): CallContext => ({
  signal: new AbortController().signal,
  userTexts: [],
  maxChars: 8000,
  ...more,
});

export function open(files: Record<string, string | Uint8Array> = {}, options: Partial<WorkspaceOptions> = {}) {
  const folder = options.folders?.[0] ?? scratch(files);
  const unsaved = new Map<string, string>();
  const workspace = new Workspace({
    folders: [folder],
    editor: { unsavedText: (file) => unsaved.get(file) },
    ...options,
  });
  const at = (name: string) => path.join(folder, name);
  const prepare = (tool: string, args: any, context?: Partial<CallContext>) =>
    workspace.tools.find(({ name }) => name === tool)!.prepare(args, contextWith(context));
  /** The text of a call that must not ask. */
  const unasked = async (tool: string, args: any, context?: Partial<CallContext>) => {
    const call = await prepare(tool, args, context);
    assert.equal(call.approval, undefined);
    return (await call.run()).text;
  };
  return {
    folder,
    workspace,
    unsaved,
    at,
    prepare,
    unasked,
    link: (name: string, target: string) => symlinkSync(target, at(name)),
    read: (file: string, more = {}, context?: Partial<CallContext>) =>
      unasked('read_file', { path: file, ...more }, context),
    list: (file?: string) => unasked('list_files', { path: file }),
    search: (query: string, file?: string) => unasked('search_files', { query, path: file }),
    edit: (file: string, old_text: string | undefined, new_text: string) =>
      prepare('edit_file', { path: file, old_text, new_text }),
  };
}

/** Asserts a refusal, and gives what the model would read. */
export async function refusal(work: Promise<unknown>, code: string): Promise<string> {
  const error = await work.then(
    (value) => assert.fail(`Expected ${code}, got ${JSON.stringify(value)}`),
    (thrown) => thrown,
  );
  if (!(error instanceof ProblemError)) throw error;
  assert.equal(error.problem.code, code);
  return formatProblem(error.problem);
}

export function pdfOf(...pages: string[]): string {
  return pdfOfStreams(pages.map((text) => text && `BT /F1 12 Tf 20 700 Td (${text}) Tj ET`));
}

export function pdfOfStreams(pages: string[], filter = ''): string {
  const page = (stream: string, index: number) => {
    return [
      `<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents ${5 + 2 * index} 0 R/Resources<</Font<</F1 3 0 R>>>>>>`,
      `<</Length ${stream.length}${filter}>>\nstream\n${stream}\nendstream`,
    ];
  };
  const objects = [
    '<</Type/Catalog/Pages 2 0 R>>',
    `<</Type/Pages/Count ${pages.length}/Kids[${pages.map((_, index) => `${4 + 2 * index} 0 R`).join(' ')}]>>`,
    '<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>',
    ...pages.flatMap(page),
  ];
  const body = objects.map((object, index) => `${index + 1} 0 obj\n${object}\nendobj\n`).join('');
  return `%PDF-1.4\n${body}trailer\n<</Root 1 0 R>>\n%%EOF`;
}
