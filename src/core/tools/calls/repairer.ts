import { isDeepStrictEqual } from 'node:util';
import { isObject, type JsonObject } from '../../../protocol/tools.ts';
import { flatten, listOf, typeOf, type Shape } from '../schema/flatten.ts';
import type { SchemaValidator } from '../schema/validator.ts';
import { coerce, hasType, isSchemaEcho } from './coerce.ts';
import { renamings, unwrap } from './keys.ts';
import { MAX_VALUE_DEPTH } from './literal.ts';
import { respell } from './spelling.ts';

const NOTHING = /^(?:|null|none|undefined|don['’]?t ?care)$/i;

/** Walks a value beside its schema and mends what has one clear meaning. The value given is never changed. */
export class Repairer {
  readonly notes: string[] = [];

  constructor(private readonly validator: SchemaValidator) {}

  repair(given: unknown, schema: unknown, path: string[]): unknown {
    if (path.length > MAX_VALUE_DEPTH) return given;
    const shape = flatten(schema, this.validator.root);
    let value = given;
    if (isSchemaEcho(value, shape)) value = this.note(path, 'took the value out of a copied schema', value.value);
    if (!hasType(value, shape.types)) {
      const coerced = coerce(value, shape, path.at(-1) ?? '');
      if (coerced !== undefined) value = this.note(path, `${typeOf(value)} to ${typeOf(coerced)}`, coerced);
    }
    if (shape.values && typeof value === 'string' && !shape.values.includes(value)) {
      const meant = respell(value, shape.values);
      if (meant !== undefined) value = this.note(path, `"${value.trim()}" to ${JSON.stringify(meant)}`, meant);
    }
    if (Array.isArray(value) && shape.types.includes('array')) value = this.repairItems(value, shape, path);
    else if (isObject(value) && shape.types.includes('object')) value = this.repairObject(value, shape, path);
    if (!shape.branches.length || this.validator.accepts(value, schema)) return value;
    return this.repairUnion(value, schema, shape, path);
  }

  private repairItems(items: unknown[], { keywords }: Shape, path: string[]): unknown[] {
    const tuple = listOf(keywords.prefixItems ?? keywords.items);
    return items.map((item, index) => this.repair(item, tuple[index] ?? keywords.items, [...path, String(index)]));
  }

  private repairObject(given: JsonObject, shape: Shape, path: string[]): JsonObject {
    const inner = unwrap(given, shape);
    const value = inner ? this.note(path, 'removed an outer object', inner) : given;
    const renamed = renamings(value, shape);
    const members = new Map<string, unknown>();
    for (const [written, member] of Object.entries(value)) {
      const key = renamed.get(written) ?? written;
      const place = [...path, key];
      if (key !== written) this.note(place, `renamed from ${written}`, key);
      const schema = shape.properties.get(key) ?? shape.keywords.additionalProperties;
      if (!shape.required.includes(key) && this.isLeftBlank(member, schema))
        this.note(place, 'left out, as empty', key);
      else members.set(key, this.repair(member, schema, place));
    }
    // The model was told the default, so leaving the parameter out asks for it. A stray key may be its real value.
    if ([...members.keys()].every((key) => shape.properties.has(key))) {
      for (const key of shape.required.filter((one) => !members.has(one))) {
        const fallback = flatten(shape.properties.get(key), this.validator.root).keywords.default;
        if (fallback !== undefined) members.set(key, this.note([...path, key], 'set to its default', fallback));
      }
    }
    return Object.fromEntries(members);
  }

  private isLeftBlank(value: unknown, schema: unknown): boolean {
    const { keywords, values, types } = flatten(schema, this.validator.root);
    // Some schemas state a default that they do not accept.
    const blank = value === null || value === keywords.default || (typeof value === 'string' && NOTHING.test(value));
    if (!blank) return false;
    if (value === '' && keywords.uncheckedFormat) return true;
    if (typeof value === 'string' && value && values && respell(value, values) !== undefined) return false;
    // Where null is allowed, it may mean "clear this".
    return !this.validator.accepts(value, schema) && !(value && types.includes('null'));
  }

  /** Repairs towards each branch, and takes the result only if there is just one. */
  private repairUnion(value: unknown, schema: unknown, { branches }: Shape, path: string[]): unknown {
    const [first, ...others] = branches
      .map((branch) => {
        const attempt = new Repairer(this.validator);
        return { value: attempt.repair(value, branch, path), notes: attempt.notes };
      })
      .filter((attempt) => this.validator.accepts(attempt.value, schema))
      .sort((a, b) => a.notes.length - b.notes.length);
    const rivals = others.filter(({ notes }) => notes.length === first?.notes.length);
    if (!first || rivals.some((rival) => !isDeepStrictEqual(rival.value, first.value))) return value;
    for (const note of first.notes) this.notes.push(note);
    return first.value;
  }

  private note<T>(path: string[], what: string, value: T): T {
    this.notes.push(`${path.join('.') || 'arguments'}: ${what}`);
    return value;
  }
}
