import { isObject } from '../../../protocol/tools.ts';
import { typeOf, type Shape } from '../schema/flatten.ts';
import { parseLiteral } from './literal.ts';

const BOOLEANS = new Map(Object.entries({ true: true, yes: true, 1: true, false: false, no: false, 0: false }));
const ECHO_KEYS = ['type', 'value', 'description', 'title', 'enum', 'default'];

export function hasType(value: unknown, types: string[]): boolean {
  const type = typeOf(value);
  return !types.length || types.includes(type) || (type === 'integer' && types.includes('number'));
}

/** Whether a model copied the schema and put its value inside: `{"type": "string", "value": "a"}`. */
export function isSchemaEcho(value: unknown, { properties, types }: Shape): value is { value: unknown } {
  if (!isObject(value) || !('value' in value) || properties.has('value')) return false;
  if (hasType(value, types) && !(value.type === 'object' && properties.size)) return false;
  const namesType = /^(?:string|number|integer|boolean|array|object|undefined)$/.test(String(value.type));
  return namesType && Object.keys(value).every((key) => ECHO_KEYS.includes(key));
}

/** The same value as one of the shape's types, or `undefined` where that would take a guess. */
export function coerce(value: unknown, shape: Shape, name: string): unknown {
  if (value === null) return undefined;
  const { types } = shape;
  const parsed = typeof value === 'string' ? parseLiteral(value) : undefined;
  if (parsed !== undefined && hasType(parsed, types)) return parsed;
  if (types.includes('boolean') && typeof value !== 'object') {
    const truth = BOOLEANS.get(String(value).trim().toLowerCase());
    if (truth !== undefined) return truth;
  }
  if (types.includes('string')) return asText(value, shape, name);
  if (types.includes('array')) return asList(value, parsed);
  return Array.isArray(value) && value.length === 1 && hasType(value[0], types) ? value[0] : undefined;
}

function asText(value: unknown, { keywords }: Shape, name: string): string | undefined {
  if (typeof value === 'boolean') return String(value);
  if (typeof value === 'number') {
    // Parsing may have cost a long id its digits, or made 3.1 of version 3.10.
    return Math.abs(value) <= Number.MAX_SAFE_INTEGER && !/e|^\d+\.\d$/.test(String(value)) ? String(value) : undefined;
  }
  const wantsJson = /json/i.test(`${name} ${typeof keywords.description === 'string' ? keywords.description : ''}`);
  const isDocument = /content|body|data|text|payload|manifest/i.test(name);
  const isWords = Array.isArray(value) && value.every((item) => typeof item === 'string');
  if (isWords && value.length === 1 && !isDocument && !/\bJSON\b/.test(String(keywords.description))) return value[0];
  return (isWords ? wantsJson && !/path|file/i.test(name) : wantsJson || isDocument)
    ? JSON.stringify(value)
    : undefined;
}

function asList(value: unknown, parsed: unknown): unknown[] | undefined {
  if (typeof value !== 'string') return [value];
  if (isObject(parsed)) return [value];
  const numbers = parseLiteral(`[${value}]`);
  // "1,000" may be one number.
  const isNumbers = Array.isArray(numbers) && numbers.length > 1 && numbers.every((item) => typeof item === 'number');
  if (isNumbers && !/\d,\d{3}\b/.test(value)) return numbers;
  // "a, b" may be one item or two.
  return /^\s*(?:\[|$)|[,\n]/.test(value) ? undefined : [value];
}
