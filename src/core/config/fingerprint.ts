import { createHash } from 'node:crypto';
import { isObject } from '../../protocol/tools.ts';

function sortKeys(_key: string, value: unknown): unknown {
  return isObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
}

/** The same for equal JSON in any key order. 128 bits, since trust hangs on it. */
export function fingerprint(value: unknown): string {
  return createHash('sha256')
    .update(JSON.stringify(value ?? null, sortKeys))
    .digest('hex')
    .slice(0, 32);
}
