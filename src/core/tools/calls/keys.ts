import { isObject, type JsonObject } from '../../../protocol/tools.ts';
import type { Shape } from '../schema/flatten.ts';
import { parseLiteral } from './literal.ts';
import { respell, wordsIn } from './spelling.ts';

const WRAPPERS = ['arguments', 'args', 'parameters', 'params', 'properties', 'input', 'kwargs'];
const WRAPPER_LABELS = ['name', 'type', 'required'];
const REVERSING = /^(?:not?$|exclud|except|ignor|skip|keep|without|dry)/;
const OPPOSITES = [
  ['old', 'new'],
  ['from', 'to'],
  ['source', 'destination'],
  ['source', 'target'],
  ['min', 'max'],
  ['start', 'end'],
  ['before', 'after'],
  ['name', 'id'],
];

/** The arguments inside one object too many, if that is what `value` is. */
export function unwrap(value: JsonObject, shape: Shape): JsonObject | undefined {
  const [key, ...others] = Object.keys(value).filter((one) => !WRAPPER_LABELS.includes(one));
  if (key === undefined || others.length || respell(key, shape.properties.keys()) !== undefined) return undefined;
  if (Object.keys(value).some((one) => shape.properties.has(one)) || takesAnyKey(shape)) return undefined;
  const wrapped = value[key];
  const inner = typeof wrapped === 'string' ? parseLiteral(wrapped) : wrapped;
  if (!isObject(inner)) return undefined;
  const keys = Object.keys(inner);
  if (WRAPPERS.includes(key)) return shape.properties.size || !keys.length ? inner : undefined;
  return shape.required.length && shape.required.every((one) => keys.includes(one)) && !reverses(key)
    ? inner
    : undefined;
}

/**
 * Which parameter each undeclared key stands for. A misspelt optional key often passes validation, but the server
 * would ignore it, and a `dry_run` meant as `dryRun` must not be ignored.
 */
export function renamings(value: JsonObject, shape: Shape): Map<string, string> {
  const absent = new Set([...shape.properties.keys()].filter((key) => !Object.hasOwn(value, key)));
  const open = takesAnyKey(shape);
  const renamed = new Map<string, string>();
  const unknown: string[] = [];
  for (const key of Object.keys(value).filter((one) => !shape.properties.has(one))) {
    const meant = respell(key, absent);
    if (meant === undefined || (open && !shape.required.includes(meant))) unknown.push(key);
    else if (absent.delete(meant)) renamed.set(key, meant);
  }
  const [stray, ...strays] = unknown;
  const [missing, ...alsoMissing] = shape.required.filter((key) => absent.has(key));
  if (stray && missing && !strays.length && !alsoMissing.length && !open && standsFor(stray, missing, shape)) {
    renamed.set(stray, missing);
  }
  return renamed;
}

function standsFor(stray: string, missing: string, shape: Shape): boolean {
  const singulars = (key: string): string[] => wordsIn(key).map((word) => word.replace(/s$/, ''));
  const written = singulars(stray);
  const wanted = singulars(missing);
  const shared = (key: string): number => singulars(key).filter((word) => written.includes(word)).length;
  const opposes = (a = '', b = ''): boolean => written.includes(a) && wanted.includes(b) && !wanted.includes(a);
  return (
    !reverses(stray) &&
    !reverses(missing) &&
    !OPPOSITES.some(([a, b]) => opposes(a, b) || opposes(b, a)) &&
    [...shape.properties.keys()].every((key) => shared(key) <= shared(missing))
  );
}

function reverses(key: string): boolean {
  return wordsIn(key).some((word) => REVERSING.test(word));
}

function takesAnyKey({ keywords }: Shape): boolean {
  return Boolean(keywords.additionalProperties ?? keywords.patternProperties);
}
