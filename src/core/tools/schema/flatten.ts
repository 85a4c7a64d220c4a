import { unescape } from 'node:querystring';
import { isObject, type JsonObject } from '../../../protocol/tools.ts';

/** One level of a schema, with its references followed and its `allOf` merged. */
export interface Shape {
  /** JSON types, `null` included. Empty when anything goes. */
  types: string[];
  values?: unknown[];
  properties: Map<string, unknown>;
  required: string[];
  /** Of `anyOf` or `oneOf`. */
  branches: unknown[];
  keywords: JsonObject;
  /** The schemas that references led to. */
  targets: unknown[];
}

const MAX_PARTS = 64;
const TYPES = new Set(['string', 'number', 'integer', 'boolean', 'array', 'object', 'null']);
const PYTHON_TYPES = new Map([
  ['str', 'string'],
  ['float', 'number'],
  ['int', 'integer'],
  ['bool', 'boolean'],
  ['list', 'array'],
  ['tuple', 'array'],
  ['dict', 'object'],
]);

/** Reads whatever a server sent as a schema, however malformed. */
export function flatten(schema: unknown, root: unknown): Shape {
  const parts = new Set([schema]);
  const shape: Shape = { types: [], properties: new Map(), required: [], branches: [], keywords: {}, targets: [] };
  for (const part of parts) {
    if (!isObject(part)) continue;
    shape.keywords = { ...part, ...shape.keywords };
    mergeProperties(shape, part);
    if (parts.size >= MAX_PARTS) continue;
    if (typeof part.$ref === 'string') {
      const target = follow(part.$ref, root);
      shape.targets.push(target);
      parts.add(target);
    }
    for (const more of listOf(part.allOf).slice(0, MAX_PARTS)) parts.add(more);
  }
  shape.keywords = withEnumOnItems(shape.keywords);
  const { keywords } = shape;
  shape.branches = listOf(keywords.anyOf ?? keywords.oneOf);
  if ('const' in keywords) shape.values = [keywords.const];
  else if (listOf(keywords.enum).length) shape.values = listOf(keywords.enum);
  shape.types = typesOf(shape);
  return shape;
}

export function typeOf(value: unknown): string {
  if (value === null) return 'null';
  if (Array.isArray(value)) return 'array';
  return Number.isInteger(value) ? 'integer' : typeof value;
}

export function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

/** An `enum` of strings on an array can only have been meant for its items. */
export function withEnumOnItems(schema: JsonObject): JsonObject {
  if (schema.type !== 'array' || typeof listOf(schema.enum)[0] !== 'string') return schema;
  const { enum: values, items, ...rest } = schema;
  return { ...rest, items: { enum: values, ...(isObject(items) && items) } };
}

function mergeProperties(shape: Shape, part: JsonObject): void {
  const required = listOf(part.required).filter((name) => typeof name === 'string');
  for (const [name, property] of Object.entries(isObject(part.properties) ? part.properties : {})) {
    const earlier = shape.properties.get(name);
    shape.properties.set(name, earlier === undefined ? property : { allOf: [earlier, property] });
    if (isObject(property) && property.required === true) required.push(name);
  }
  shape.required = [...new Set([...shape.required, ...required])];
}

export function follow(reference: string, root: unknown): unknown {
  const [base, ...steps] = reference.split('/');
  if (!base?.endsWith('#')) return undefined;
  return steps.reduce<unknown>((node, step) => {
    const key = unescape(step).replaceAll('~1', '/').replaceAll('~0', '~');
    return typeof node === 'object' && node && Object.hasOwn(node, key) ? (node as JsonObject)[key] : undefined;
  }, root);
}

export function statedTypes(keywords: JsonObject): string[] {
  const stated = [keywords.type]
    .flat()
    .map((type) => (typeof type === 'string' ? type.toLowerCase() : ''))
    .map((type) => PYTHON_TYPES.get(type) ?? type)
    .filter((type) => TYPES.has(type));
  return [...new Set(stated.length && keywords.nullable === true ? [...stated, 'null'] : stated)];
}

function typesOf({ keywords, values, properties }: Shape): string[] {
  const stated = statedTypes(keywords);
  if (stated.length) return stated;
  if (values) return [...new Set(values.map(typeOf))].filter((type) => TYPES.has(type));
  if (properties.size) return ['object'];
  return keywords.items || keywords.prefixItems ? ['array'] : [];
}
