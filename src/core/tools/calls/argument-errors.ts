import { unescape } from 'node:querystring';
import type { OutputUnit } from '@cfworker/json-schema';
import { flatten } from '../schema/flatten.ts';

const MAX_FAULTS = 4;
const MAX_FAULT_LENGTH = 200;
const MAX_SIGNATURE_LENGTH = 400;
// These only say that something further in failed.
const SUMMARIES = new Set(
  '$ref properties items prefixItems additionalItems additionalProperties unevaluatedProperties patternProperties allOf anyOf if'.split(
    ' ',
  ),
);

/** What is wrong and what the tool takes, short enough for a small model to act on. */
export function explainErrors(errors: OutputUnit[], schema: unknown): string {
  const causes = errors.filter(({ keyword }) => !SUMMARIES.has(keyword));
  const faulty = new Set(causes.filter(({ keyword }) => keyword !== 'false').map((one) => one.instanceLocation));
  const faults = (causes.length ? causes : errors)
    .filter(({ keyword, instanceLocation }) => keyword !== 'false' || !faulty.has(instanceLocation))
    .map((error) => describe(error).slice(0, MAX_FAULT_LENGTH));
  return explain([...new Set(faults)].slice(0, MAX_FAULTS).join(' '), schema);
}

export function explain(fault: string, schema: unknown): string {
  const { properties, required } = flatten(schema, schema);
  const optional = [...properties.keys()].filter((name) => !required.includes(name));
  const signature = [...required, ...optional].slice(0, 30).map((name) => {
    const type = flatten(properties.get(name), schema).types.join(' or ') || 'any';
    return `${name} (${type}${required.includes(name) ? ', required' : ''})`;
  });
  return `${fault} Parameters: ${signature.join(', ').slice(0, MAX_SIGNATURE_LENGTH) || 'none'}.`;
}

function describe({ keyword, instanceLocation, error }: OutputUnit): string {
  const path = unescape(instanceLocation).split('/').slice(1);
  const name = `"${path.join('.') || 'arguments'}"`;
  const quoted = [...error.matchAll(/"([^"]*)"/g)].map((match) => match[1]);
  if (keyword === 'required') return `"${[...path, quoted[0]].join('.')}" is missing.`;
  if (keyword === 'false') return `${name} is not a parameter.`;
  if (keyword === 'type') return `${name} must be ${quoted.slice(1).join(' or ')}, not ${quoted[0]}.`;
  return `${name}: ${error.replace(/^Instance does not match( any of)?/, (_, any) => (any ? 'must be one of' : 'must be'))}`;
}
