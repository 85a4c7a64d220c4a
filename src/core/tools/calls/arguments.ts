import { createContext, Script, type Context } from 'node:vm';
import { isObject, type JsonObject } from '../../../protocol/tools.ts';
import { flatten } from '../schema/flatten.ts';
import { SchemaValidator } from '../schema/validator.ts';
import { explain, explainErrors } from './argument-errors.ts';
import { MAX_VALUE_DEPTH, parseLiteral } from './literal.ts';
import { Repairer } from './repairer.ts';

type Repaired = { ok: true; arguments: JsonObject; repairs: string[] } | { ok: false; error: string };

const TIME_LIMIT_MS = 500;
const MAX_NOTES = 12;
let timed: Context | undefined;

/** Validates against the server's own schema, after mending what has one clear meaning. */
export function repairArguments(args: unknown, inputSchema: JsonObject): Repaired {
  const refuse = (fault: string): Repaired => ({ ok: false, error: explain(fault, inputSchema) });
  const { required } = flatten(inputSchema, inputSchema);
  const given = asObject(args, required);
  if (!given) return refuse('The arguments must be one JSON object.');
  if (isTooDeep(given, 0)) return refuse(`The arguments are nested more than ${MAX_VALUE_DEPTH} deep.`);
  const notes = isObject(args) || !Object.keys(given).length ? [] : ['arguments: read as an object'];
  try {
    return withinTimeLimit(() => {
      const validator = new SchemaValidator(inputSchema);
      const repairer = new Repairer(validator);
      const repaired = repairer.repair(given, validator.root, []);
      const errors = validator.errors(repaired);
      if (errors.length || !isObject(repaired)) return { ok: false, error: explainErrors(errors, inputSchema) };
      return { ok: true, arguments: repaired, repairs: [...notes, ...repairer.notes].slice(0, MAX_NOTES) };
    });
  } catch {
    // The schema cannot be applied, which is no fault of the call. Its server has the last word in any case.
    const missing = required.find((key) => !Object.hasOwn(given, key));
    return missing === undefined ? { ok: true, arguments: given, repairs: notes } : refuse(`"${missing}" is missing.`);
  }
}

function asObject(args: unknown, required: string[]): JsonObject | undefined {
  let value = args;
  // Some models encode twice.
  for (let round = 0; round < 2 && typeof value === 'string' && /^\s*["{[]/.test(value); round++) {
    value = parseLiteral(value) ?? false;
  }
  if (Array.isArray(value) && value.length <= 1 && (isObject(value[0]) || !value.length)) value = value[0];
  if (value === undefined || value === null || value === '') return {};
  if (isObject(value)) return value;
  const [only, ...others] = required;
  return only !== undefined && !others.length && value !== false ? { [only]: value } : undefined;
}

function isTooDeep(value: unknown, depth: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth > MAX_VALUE_DEPTH || Object.values(value).some((inner) => isTooDeep(inner, depth + 1));
}

/** A server's `pattern` or references can take for ever, and only `vm` can interrupt a regular expression. */
function withinTimeLimit(work: () => Repaired): Repaired {
  timed ??= createContext();
  timed.work = work;
  return new Script('work()').runInContext(timed, { timeout: TIME_LIMIT_MS }) as Repaired;
}
