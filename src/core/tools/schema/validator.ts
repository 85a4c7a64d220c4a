import { dereference, validate, type OutputUnit, type Schema } from '@cfworker/json-schema';
import { isObject, type JsonObject } from '../../../protocol/tools.ts';
import { flatten, follow, listOf, statedTypes, withEnumOnItems } from './flatten.ts';

const MAX_SCHEMA_DEPTH = 64;
const SCHEMA_MAPS = ['properties', 'patternProperties', 'dependentSchemas', '$defs', 'definitions'];
const DATA = ['const', 'enum', 'default', 'examples', 'dependentRequired'];
const LISTS = ['required', 'enum', 'anyOf', 'oneOf', 'allOf', 'prefixItems'];
const IGNORED = ['$schema', '$id', 'id'];

/**
 * Checks values against a server's schema, or any part of it. Keywords that are malformed are left out, so that a
 * slip in a schema does not make its tool unusable, and `format` is left for the server to judge.
 */
export class SchemaValidator {
  readonly root: unknown;
  private readonly lookup: ReturnType<typeof dereference>;

  constructor(schema: JsonObject) {
    this.root = tidy(schema, schema, 0);
    this.lookup = dereference(this.root as Schema);
  }

  errors(value: unknown, schema: unknown = this.root): OutputUnit[] {
    if (!isObject(schema) && schema !== false) return [];
    return validate(value, schema as Schema, '2020-12', this.lookup, false).errors;
  }

  accepts(value: unknown, schema: unknown): boolean {
    return this.errors(value, schema).length === 0;
  }
}

function tidy(schema: unknown, root: JsonObject, depth: number): unknown {
  if (depth > MAX_SCHEMA_DEPTH) return {};
  const inner = (part: unknown): unknown => tidy(part ?? {}, root, depth + 1);
  if (Array.isArray(schema)) return schema.map(inner);
  if (!isObject(schema)) return schema;
  const entries = Object.entries(withEnumOnItems(schema))
    .filter(([keyword, value]) => isUsable(keyword, value, schema, root))
    .map(([keyword, value]) => {
      if (keyword === 'type') return [keyword, statedTypes(schema)];
      if (keyword === 'format') return ['uncheckedFormat', String(value)];
      if (keyword === 'oneOf' && turnsOnFormat(schema, root)) return ['anyOf', inner(value)];
      if (DATA.includes(keyword)) return [keyword, value];
      if (!SCHEMA_MAPS.includes(keyword)) return [keyword, inner(value)];
      return [
        keyword,
        Object.fromEntries(Object.entries(value as JsonObject).map(([key, part]) => [key, inner(part)])),
      ];
    });
  return Object.fromEntries(entries);
}

/** With `format` unchecked, a date fits both the branch for dates and that for times, and `oneOf` would refuse it. */
function turnsOnFormat({ oneOf, anyOf }: JsonObject, root: JsonObject): boolean {
  return !anyOf && listOf(oneOf).some((branch) => 'format' in flatten(branch, root).keywords);
}

function isUsable(keyword: string, value: unknown, schema: JsonObject, root: JsonObject): boolean {
  if (IGNORED.includes(keyword) || keyword.startsWith('__')) return false;
  if (LISTS.includes(keyword)) return Array.isArray(value) && value.length > 0;
  if (SCHEMA_MAPS.includes(keyword)) return isObject(value);
  if (/^(?:exclusiveM|m)(?:in|ax)/.test(keyword)) return typeof value === 'number';
  if (keyword === 'type') return statedTypes(schema).length > 0;
  if (keyword === '$ref') return typeof value === 'string' && value.startsWith('#') && isObject(follow(value, root));
  if (keyword === 'pattern') return typeof value === 'string' && compiles(value);
  return value !== null || DATA.includes(keyword);
}

function compiles(pattern: string): boolean {
  try {
    return new RegExp(pattern, 'u') instanceof RegExp;
  } catch {
    return false;
  }
}
