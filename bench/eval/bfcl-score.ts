import { isObject } from '../../src/protocol/tools.ts';
import type { BfclAnswer } from '../bfcl.ts';

export interface MadeCall {
  name: string;
  arguments: unknown;
}

/** BFCL's rule: exactly the calls that are due, in any order, each argument one of its accepted values. */
export function callsAreRight(calls: MadeCall[], answers: BfclAnswer[]): boolean {
  const left = [...calls];
  const allFound = answers.every(({ name, arguments: accepted }) => {
    const index = left.findIndex((call) => call.name === name && matches(call.arguments, accepted));
    return index >= 0 && left.splice(index, 1);
  });
  return allFound && !left.length;
}

function matches(value: unknown, accepted: unknown): boolean {
  if (Array.isArray(accepted)) {
    return (
      Array.isArray(value) &&
      value.length === accepted.length &&
      accepted.every((item, index) => matches(value[index], item))
    );
  }
  if (isObject(accepted)) {
    if (!isObject(value) || Object.keys(value).some((key) => !(key in accepted))) return false;
    return Object.entries(accepted).every(([key, options]) =>
      [options].flat().some((option) => (key in value ? matches(value[key], option) : option === '')),
    );
  }
  return typeof value === 'string' && typeof accepted === 'string'
    ? loose(value) === loose(accepted)
    : value === accepted;
}

function loose(text: string): string {
  return text
    .toLowerCase()
    .replace(/[ ,./\-_*^]/g, '')
    .replaceAll("'", '"');
}
