import { isObject, type JsonObject } from '../protocol/tools.ts';
import type { Line } from './approval.ts';
import type { Keyboard } from './keyboard.ts';
import { exact } from './printable.ts';

interface Choice {
  label: string;
  value: string;
}

export const listChoices = (choices: Choice[]): Line[] =>
  choices.map(({ label }, index) => [`  ${index + 1}. ${exact(label)}`]);

/** By its value or label, else by its number in the list. */
export function findChoice(choices: Choice[], typed: string): string | undefined {
  const named = choices.find(({ label, value }) => value === typed || label.toLowerCase() === typed.toLowerCase());
  return (named ?? choices[Number(typed) - 1])?.value;
}

/** Asks for each field of an elicitation's form until it is valid. Undefined when the person gives up. */
export async function fillForm(
  keyboard: Keyboard,
  schema: JsonObject,
  signal: AbortSignal,
): Promise<JsonObject | undefined> {
  const { Validator } = await import('@cfworker/json-schema');
  const content: JsonObject = {};
  for (const [name, field] of Object.entries(isObject(schema.properties) ? schema.properties : {})) {
    if (!isObject(field)) continue;
    const required = Array.isArray(schema.required) && schema.required.includes(name);
    const validator = new Validator(field);
    const prompt = exact(`${field.title ?? name}${hintFor(field, required)}: `);
    let lines = listChoices(choicesOf(field));
    if (field.description) lines.unshift([exact(String(field.description)), 'dim']);
    for (;;) {
      const typed = (await keyboard.ask({ lines, prompt, signal }))?.trim();
      if (typed === undefined) return undefined;
      const value = typed ? parseField(field, typed) : field.default;
      if (value === undefined && !required) break;
      const error =
        value === undefined ? 'This field needs an answer.' : validator.validate(value).errors.at(-1)?.error;
      if (!error) {
        content[name] = value;
        break;
      }
      lines = [[error, 'yellow']];
    }
  }
  return content;
}

function hintFor(field: JsonObject, required: boolean): string {
  const hints = [
    field.type === 'boolean' && 'y or n',
    field.type === 'array' && 'with commas between',
    field.default === undefined ? !required && 'optional' : `Enter for ${JSON.stringify(field.default)}`,
  ].filter(Boolean);
  return hints.length > 0 ? ` (${hints.join('; ')})` : '';
}

function choicesOf(field: JsonObject): Choice[] {
  if (isObject(field.items)) return choicesOf(field.items);
  const titled = field.oneOf ?? field.anyOf;
  if (Array.isArray(titled)) {
    return titled.filter(isObject).map((one) => ({ label: String(one.title ?? one.const), value: String(one.const) }));
  }
  const labels = Array.isArray(field.enumNames) ? field.enumNames : [];
  const values = Array.isArray(field.enum) ? field.enum : [];
  return values.map((value, index) => ({ label: String(labels[index] ?? value), value: String(value) }));
}

/** What cannot be read stays text, so that the validator says what is wrong with it. */
function parseField(field: JsonObject, typed: string): unknown {
  const choose = (text: string): string => findChoice(choicesOf(field), text) ?? text;
  switch (field.type) {
    case 'boolean':
      return /^(y|yes|true)$/i.test(typed) || (/^(n|no|false)$/i.test(typed) ? false : typed);
    case 'integer':
    case 'number':
      return Number.isFinite(Number(typed)) ? Number(typed) : typed;
    case 'array':
      return typed.split(',').map((item) => choose(item.trim()));
    default:
      return choose(typed);
  }
}
