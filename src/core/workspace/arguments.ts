import { fail } from '../../protocol/problem.ts';
import type { JsonObject } from '../../protocol/tools.ts';

export function optionalText(args: JsonObject, name: string): string {
  const value = args[name];
  return typeof value === 'string' ? value : '';
}

export function requiredText(args: JsonObject, name: string): string {
  return optionalText(args, name).trim() || fail('missing-argument', `${name} is missing.`, `Call again with ${name}.`);
}

/** Models write 0 or -1 for "no limit". */
export function optionalLine(args: JsonObject, name: string): number | undefined {
  const line = Math.floor(Number(args[name]));
  return line > 0 ? line : undefined;
}
