import type { ToolOutput } from '../../protocol/tools.ts';
import { optionalLine, requiredText } from './arguments.ts';
import type { Content } from './content.ts';
import type { Files } from './files.ts';
import { meansEverything, prepareListing } from './list-tool.ts';
import { pageOf } from './paging.ts';
import { consentFor, Privacy } from './privacy.ts';
import { labelOf, pathOf, type Place } from './roots.ts';
import type { BuiltinTool, CallContext, PreparedCall } from './tool.ts';
import { splitPosition } from './written-path.ts';

export function readTool(files: () => Files): BuiltinTool {
  return {
    name: 'read_file',
    description: 'Read a file in the workspace.',
    inputSchema: {
      type: 'object',
      properties: { path: { type: 'string' }, start_line: { type: 'integer' }, end_line: { type: 'integer' } },
      required: ['path'],
    },
    readOnly: true,
    async prepare(args, context) {
      const { file, ...suffix } = splitPosition(requiredText(args, 'path'));
      if (meansEverything(file) || file.includes('*')) return prepareListing(files(), file, context);
      const found = await files().find(file);
      if (found.isFolder) return prepareListing(files(), pathOf(found), context);

      const label = labelOf(found);
      const line = suffix.column ? suffix.line : (optionalLine(args, 'start_line') ?? suffix.line);
      const position = { line, column: suffix.column, endLine: optionalLine(args, 'end_line') ?? suffix.endLine };
      return prepareReading(files(), found, context, ({ text, image, warning }) => {
        const references = [{ path: pathOf(found), ...(line && { line }) }];
        if (image) return { text, images: [image], references };
        const heading = warning || (file.replaceAll('\\', '/').endsWith(label) ? '' : `[${label}]\n`);
        return { text: heading + pageOf(text, label, position, context.maxChars - heading.length), references };
      });
    },
  };
}

/** A call that shows something of one file, and asks first if that is private. */
export async function prepareReading(
  files: Files,
  place: Place,
  { signal, userTexts }: CallContext,
  show: (content: Content) => ToolOutput,
): Promise<PreparedCall> {
  const privacy = new Privacy();
  // A hidden file is not opened before the user agrees: even an error would tell something of it.
  const early = privacy.whyHidden(place) ? undefined : await files.read(place, signal);
  return {
    approval: consentFor(place, privacy.whyPrivate(place, early?.text ?? ''), userTexts),
    run: async () => show(early ?? (await files.read(place, signal))),
  };
}
