import type { ApprovalRequest, EditPreview } from '../protocol/tools.ts';
import type { Options } from './options.ts';
import { exact } from './printable.ts';
import type { Style } from './style.ts';

export type Line = [text: string, style?: Style];

/** A secret file, a large deletion, or an edit to config or `.git`: no flag stands in for a person. */
export function alwaysAsks({ choices }: ApprovalRequest): boolean {
  return !choices.includes('always');
}

export function isAllowedByFlags(request: ApprovalRequest, { yes, allow = [] }: Options): boolean {
  return !alwaysAsks(request) && (yes === true || allow.includes(request.call.name));
}

/** All that the call would do, with nothing cut or hidden. */
export async function describeApproval({ call, reason, edit }: ApprovalRequest): Promise<Line[]> {
  const lines: Line[] = [
    [`The model wants to run ${call.name}${call.server ? ` on the server ${call.server}` : ''}.`, 'bold'],
    [reason],
    [JSON.stringify(call.arguments, null, 2)],
    ...(edit ? await describeEdit(edit) : []),
  ];
  return lines.map(([text, style]) => [exact(text), style]);
}

async function describeEdit({ path, before, after }: EditPreview): Promise<Line[]> {
  const { structuredPatch } = await import('diff');
  const styles: Record<string, Style> = { '+': 'green', '-': 'red' };
  const { hunks } = structuredPatch(path, path, before ?? '', after);
  return [
    [`${before === undefined ? 'Creates' : 'Changes'} ${path}`, 'bold'],
    ...hunks.flatMap((hunk): Line[] => [
      [`@@ line ${hunk.newStart} @@`, 'cyan'],
      ...hunk.lines.map((line): Line => [line.replace(/\r$/, ''), styles[line.charAt(0)]]),
    ]),
  ];
}
