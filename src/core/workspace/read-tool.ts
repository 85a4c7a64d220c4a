import { optionalLine, requiredText } from './arguments.ts';
import type { Files } from './files.ts';
import { prepareListing } from './list-tool.ts';
import { pageOf } from './paging.ts';
import { consentFor, Privacy } from './privacy.ts';
import { labelOf, pathOf } from './roots.ts';
import type { BuiltinTool } from './tool.ts';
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
      if (/^\.?\/?$/.test(file)) return prepareListing(files(), file, context);
      const found = await files().find(file);
      if (found.isFolder) return prepareListing(files(), pathOf(found), context);

      const label = labelOf(found);
      const line = suffix.column ? suffix.line : (optionalLine(args, 'start_line') ?? suffix.line);
      const position = { line, column: suffix.column, endLine: optionalLine(args, 'end_line') ?? suffix.endLine };
      const privacy = new Privacy();
      // A hidden file is not opened before the user agrees: even an error would tell something of it.
      const early = privacy.whyHidden(found) ? undefined : await files().read(found, context.signal);
      return {
        approval: consentFor(found, privacy.whyPrivate(found, early?.text ?? ''), context.userTexts),
        async run() {
          const { text, image, warning = '' } = early ?? (await files().read(found, context.signal));
          const references = [{ path: pathOf(found), ...(line && { line }) }];
          if (image) return { text, images: [image], references };
          const heading = warning || (file.replaceAll('\\', '/').endsWith(label) ? '' : `[${label}]\n`);
          return { text: heading + pageOf(text, label, position, context.maxChars - heading.length), references };
        },
      };
    },
  };
}
