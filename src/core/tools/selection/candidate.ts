import { isDeepStrictEqual } from 'node:util';
import { isObject, type ToolDefinition } from '../../../protocol/tools.ts';

const MAX_DESCRIPTION = 2000;

export interface Candidate {
  /** Lowered. */
  definition: ToolDefinition;
  tokens: number;
  server: string;
  about: string;
  originalName: string;
  fullDescription: string;
}

export interface Parameter {
  name: string;
  /** Its description and its allowed values. */
  text: string;
  required: boolean;
}

/** Nested ones too. Lowering has bounded their depth. */
export function parametersOf(schema: unknown, required = true): Parameter[] {
  if (!isObject(schema)) return [];
  if (!isObject(schema.properties)) return parametersOf(schema.items, false);
  return Object.entries(schema.properties).flatMap(([name, property]) => {
    if (!isObject(property)) return [];
    const text = [property.description, property.enum].flat().filter((part) => typeof part === 'string');
    const needed = required && Array.isArray(schema.required) && schema.required.includes(name);
    return [{ name, text: text.join(' '), required: needed }, ...parametersOf(property, false)];
  });
}

/** The first sentence, which says what a tool does, and the rest, which says how. */
export function splitDescription({ fullDescription }: Candidate): { summary: string; rest: string } {
  const text = fullDescription.trim().slice(0, MAX_DESCRIPTION);
  const end = text.slice(0, 300).search(/(?<=.{12})(?:[.!?]\s|[。\n])|$/);
  return { summary: text.slice(0, end), rest: text.slice(end) };
}

const CALLS_ITSELF_DEPRECATED =
  /^\W*deprecated\b|[.\n[(]\s*\W{0,3}deprecated\s*(?:[:\]).,*—-]|$)|\bthis (?:tool|function|method|endpoint) (?:is|has been) deprecated/i;

export function isDeprecated({ fullDescription }: Candidate): boolean {
  return /deprecated/i.test(fullDescription) && CALLS_ITSELF_DEPRECATED.test(fullDescription.slice(0, MAX_DESCRIPTION));
}

/** One tool under two names, or on two servers. */
export function areTwins(a: Candidate, b: Candidate): boolean {
  return (
    a.fullDescription === b.fullDescription &&
    (a.fullDescription !== '' || a.originalName === b.originalName) &&
    isDeepStrictEqual(a.definition.parameters, b.definition.parameters)
  );
}
