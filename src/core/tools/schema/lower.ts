import { isObject, type JsonObject, type ToolDefinition } from '../../../protocol/tools.ts';
import { estimateTokens } from '../../ollama/tokens.ts';
import { DETAILS, type Detail } from './detail.ts';
import { flatten, listOf, type Shape } from './flatten.ts';
import { describeConstraints, describeParameter, describeWhole } from './wording.ts';

const MAX_NODES = 400;
const MAX_NESTED_LISTS = 4;
const MAX_BRANCHES = 64;
const MAX_NAME_LENGTH = 200;

interface Lowering {
  root: unknown;
  toolName: string;
  detail: Detail;
  nodesLeft: number;
}

interface Place {
  name: string;
  required: boolean;
  depth: number;
  lists: number;
  /** Schemas being inlined further up: meeting one again is recursion. */
  inside: unknown[];
}

interface Lowered extends JsonObject {
  type?: string;
  description?: string;
  enum?: unknown[];
  anyOf?: Lowered[];
  items?: Lowered;
  properties?: Record<string, Lowered>;
  required?: string[];
}

/** Rewrites any schema with only the keywords that Ollama passes on, in the fullest detail that stays small. */
export function lowerTool(name: string, description: string, inputSchema: unknown, details = DETAILS): ToolDefinition {
  let tool: ToolDefinition = { name, description: '', parameters: {} };
  for (const detail of details) {
    const lowering = { root: inputSchema, toolName: name, detail, nodesLeft: MAX_NODES };
    tool = { name, description: describeWhole(description, detail.tool), parameters: lowerRoot(lowering) };
    if (lowering.nodesLeft > 0 && estimateTokens(JSON.stringify(tool)) <= detail.fits) break;
  }
  return tool;
}

/** Ollama takes no union at the root, so its branches become one object that requires what they all do. */
function lowerRoot(lowering: Lowering): JsonObject {
  const shape = flatten(lowering.root, lowering.root);
  const place = { name: '', required: true, depth: 0, lists: 0, inside: [lowering.root, ...shape.targets] };
  const own = lowerProperties(shape, place, lowering);
  const branches = shape.branches
    .slice(0, MAX_BRANCHES)
    .map((branch) => lowerProperties(visit(branch, lowering), place, lowering));
  const variants = new Map<string, Lowered[]>();
  for (const [name, property] of [own, ...branches].flatMap(({ properties = {} }) => Object.entries(properties))) {
    variants.set(name, [...(variants.get(name) ?? []), property]);
  }
  const required = [...variants.keys()].filter(
    (name) =>
      own.required?.includes(name) || (branches.length && branches.every((one) => one.required?.includes(name))),
  );
  const properties = Object.fromEntries([...variants].map(([name, all]) => [name, unite(all)]));
  return { type: 'object', properties, ...(required.length > 0 && { required }) };
}

function lower(schema: unknown, place: Place, lowering: Lowering): Lowered {
  const shape = visit(schema, lowering);
  const recursive = shape.targets.some((target) => place.inside.includes(target));
  const open = !recursive && lowering.nodesLeft > 0;
  const inner = { ...place, inside: [...place.inside, ...shape.targets] };
  const types = shape.types.filter((type) => type !== 'null');
  const variants = types.map((type) => (open ? lowerAs(type, shape, inner, lowering) : { type }));
  // Branches that only constrain an object which has its own properties add nothing that Ollama could show.
  if (open && !shape.properties.size) {
    const branches = shape.branches.slice(0, MAX_BRANCHES).map((branch) => lower(branch, inner, lowering));
    if (branches.some(({ type }) => type)) variants.splice(0, variants.length, ...branches.filter(({ type }) => type));
  }
  const united = unite(variants);
  const description = describe(shape, united, place, lowering) || united.description;
  return { ...united, ...(description && { description }) };
}

/** A huge definition counts for more, since references can lead to it over and over. */
function visit(schema: unknown, lowering: Lowering): Shape {
  const shape = flatten(lowering.nodesLeft > -MAX_NODES ? schema : {}, lowering.root);
  const { properties, required, values = [], keywords } = shape;
  const size = properties.size + required.length + values.length + Object.keys(keywords).length;
  lowering.nodesLeft -= 1 + Math.floor(size / 100);
  return shape;
}

function lowerAs(type: string, shape: Shape, place: Place, lowering: Lowering): Lowered {
  if (type === 'object') {
    return place.depth < lowering.detail.depth ? { type, ...lowerProperties(shape, place, lowering) } : { type };
  }
  if (type === 'array') {
    const { items, prefixItems } = shape.keywords;
    const tuple = listOf(prefixItems ?? items);
    if (place.lists >= MAX_NESTED_LISTS) return { type };
    const lowered = lower(tuple.length ? { anyOf: tuple } : items, { ...place, lists: place.lists + 1 }, lowering);
    return lowered.type ? { type, items: lowered } : { type };
  }
  const values = listOf(shape.values).filter((value) => typeof value === (type === 'integer' ? 'number' : type));
  const short = values.filter((value) => String(value).length <= MAX_NAME_LENGTH);
  // Part of a list would read as all of it, so a list that is too long becomes examples.
  if (values.length <= lowering.detail.values && short.length === values.length) {
    return values.length ? { type, enum: values } : { type };
  }
  return { type, description: `one of ${values.length} values, such as ${short.slice(0, 5).join(', ')}` };
}

function lowerProperties(shape: Shape, { depth, inside }: Place, lowering: Lowering): Lowered {
  const needed = new Set(shape.required);
  const entries: [string, Lowered][] = [];
  let optionalsLeft = lowering.detail.optionals;
  for (const [name, schema] of shape.properties) {
    const required = needed.has(name);
    if (entries.length >= MAX_NODES || (depth > 0 && lowering.nodesLeft <= 0)) break;
    if (schema === false || name.length > MAX_NAME_LENGTH) continue;
    if (!required && ((isObject(schema) && schema.deprecated === true) || optionalsLeft-- <= 0)) continue;
    // Some templates fail on a property without a type.
    entries.push([
      name,
      { type: 'string', ...lower(schema, { name, required, depth: depth + 1, lists: 0, inside }, lowering) },
    ]);
  }
  const required = entries.map(([name]) => name).filter((name) => needed.has(name));
  return {
    ...(entries.length > 0 && { properties: Object.fromEntries(entries) }),
    ...(required.length > 0 && { required }),
  };
}

/** One schema for several. It always has a `type`, since some templates read nothing else. */
function unite(variants: Lowered[]): Lowered {
  if (variants.length === 1) return { ...variants[0] };
  const flat = variants.flatMap((variant) => variant.anyOf ?? [variant]);
  const distinct = [...new Map(flat.map((variant) => [JSON.stringify(variant), variant])).values()];
  const [first = {}] = distinct;
  if (distinct.length <= 1) return first;
  if (distinct.every(({ type, enum: values }) => values && type === first.type)) {
    return { type: first.type, enum: [...new Set(distinct.flatMap((variant) => listOf(variant.enum)))] };
  }
  return { type: first.type, anyOf: distinct };
}

function describe({ keywords }: Shape, lowered: Lowered, place: Place, { detail, toolName }: Lowering): string {
  const known = `${toolName} ${place.name} ${lowered.enum?.join(' ') ?? ''}`;
  const tokens = place.required ? detail.required : detail.optional;
  const text = detail.verbatim
    ? describeWhole(keywords.description, tokens, { fragments: true })
    : describeParameter(keywords.description, known, tokens, lowered.enum ? tokens : detail.form);
  const notes = describeConstraints(keywords, text).join(', ');
  const own = text && notes ? `${text} (${notes})` : text || notes;
  return own && lowered.description ? `${own}; ${lowered.description}` : own;
}
