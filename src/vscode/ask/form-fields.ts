import { Validator } from '@cfworker/json-schema';
import { isObject, type JsonObject } from '../../protocol/tools.ts';

interface Choice {
  label: string;
  value: unknown;
}

export interface Field {
  name: string;
  title: string;
  description?: string;
  required: boolean;
  default?: unknown;
  choices?: Choice[];
  multiple: boolean;
  parse(text: string): unknown;
  /** Why the schema refuses a value. */
  faultOf(value: unknown): string | undefined;
}

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

function choicesOf(schema: JsonObject): Choice[] {
  if (schema.type === 'boolean') return [true, false].map((value) => ({ label: value ? 'Yes' : 'No', value }));
  if (isObject(schema.items)) return choicesOf(schema.items);
  const titled = listOf(schema.oneOf ?? schema.anyOf).filter(isObject);
  return [
    ...titled.map((choice) => ({ label: String(choice.title ?? choice.const), value: choice.const })),
    ...listOf(schema.enum).map((value, index) => ({ label: String(listOf(schema.enumNames)[index] ?? value), value })),
  ];
}

/** The fields of an elicitation form, which MCP keeps to one flat object. */
export function fieldsOf(form: JsonObject): Field[] {
  return Object.entries(isObject(form.properties) ? form.properties : {}).map(([name, property]) => {
    const schema = isObject(property) ? property : {};
    const choices = choicesOf(schema);
    const numeric = schema.type === 'number' || schema.type === 'integer';
    return {
      name,
      title: String(schema.title ?? name),
      description: typeof schema.description === 'string' ? schema.description : undefined,
      required: listOf(form.required).includes(name),
      default: schema.default,
      choices: choices.length ? choices : undefined,
      multiple: schema.type === 'array',
      parse: (text) => (numeric && text.trim() && Number.isFinite(Number(text)) ? Number(text) : text),
      faultOf(value) {
        const [fault] = new Validator(schema).validate(value).errors;
        if (numeric && fault?.keyword === 'type') return `Type a ${schema.type === 'integer' ? 'whole ' : ''}number.`;
        return fault?.error;
      },
    };
  });
}
