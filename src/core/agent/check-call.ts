import { isObject, type ToolCall } from '../../protocol/tools.ts';
import { repairArguments } from '../tools/calls/arguments.ts';
import { resolveName } from '../tools/calls/names.ts';
import type { WrittenCall } from '../tools/calls/recover.ts';
import type { Catalogue } from '../tools/catalogue.ts';
import { CALL_TOOL, FIND_TOOLS } from '../tools/meta-tools.ts';
import type { Tool } from '../tools/tool.ts';

/** A call that the host has already changed, or made. */
export type AmendedCall = WrittenCall & { repairs?: string[] };

export interface CheckedCall {
  call: Omit<ToolCall, 'id'>;
  /** Absent when the name matched none, or several. */
  tool?: Tool;
  /** Why it cannot run, for the model. */
  error?: string;
}

export function isToolName(name: string, catalogue: Catalogue, offered: ReadonlySet<string>): boolean {
  if (name === CALL_TOOL.name) return true;
  const resolved = resolveName(name, [...catalogue.tools.values()], offered);
  return 'name' in resolved || resolved.choices.length > 0;
}

/** Resolves the name and repairs the arguments. */
export function checkCall(written: AmendedCall, catalogue: Catalogue, offered: ReadonlySet<string>): CheckedCall {
  const { name, arguments: args } = undispatched(written);
  const asWritten = { name, arguments: isObject(args) ? args : {} };
  const resolved = resolveName(name, [...catalogue.tools.values()], offered);
  const tool = 'name' in resolved ? catalogue.tools.get(resolved.name) : undefined;
  if (!tool) {
    const choices = 'choices' in resolved ? resolved.choices : [];
    const advice = choices.length ? `Use one of: ${choices.join(', ')}.` : `Use a listed tool, or ${FIND_TOOLS.name}.`;
    return { call: asWritten, error: `There is no tool "${name}". ${advice}` };
  }
  const named = { name: tool.name, ...(tool.server && { server: tool.server }) };
  const repaired = repairArguments(args, tool.inputSchema);
  if (!repaired.ok) return { tool, call: { ...asWritten, ...named }, error: repaired.error };
  const repairs = [
    ...(written.repairs ?? []),
    ...(name === tool.name ? [] : [`read "${name}" as ${tool.name}`]),
    ...repaired.repairs,
  ];
  return { tool, call: { ...named, arguments: repaired.arguments, ...(repairs.length && { repairs }) } };
}

function undispatched(written: WrittenCall): WrittenCall {
  if (written.name !== CALL_TOOL.name) return written;
  const outer = repairArguments(written.arguments, { type: 'object' });
  if (!outer.ok) return written;
  const { name, ...rest } = outer.arguments;
  return typeof name === 'string' ? { name, arguments: rest.arguments ?? rest } : written;
}
