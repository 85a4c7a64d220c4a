// Reads the Berkeley Function Calling Leaderboard's data (ShishirPatil/gorilla, Apache-2.0) in its published format.
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { isObject, type JsonObject } from '../src/protocol/tools.ts';

export interface BfclFunction {
  /** As published: it may hold dots. */
  name: string;
  description: string;
  inputSchema: JsonObject;
}

export interface BfclAnswer {
  name: string;
  /** The accepted values of each argument, nested for objects. An empty string among them makes it optional. */
  arguments: Record<string, unknown[]>;
}

export interface BfclCase {
  id: string;
  /** The last user message. */
  question: string;
  system?: string;
  functions: BfclFunction[];
  /** All of these calls are due. None for `irrelevance`. */
  answers: BfclAnswer[];
}

interface QuestionRow {
  id: string;
  question: { role: string; content: string }[][];
  function: { name: string; description: string; parameters: JsonObject }[];
}

interface AnswerRow {
  id: string;
  ground_truth: Record<string, BfclAnswer['arguments']>[];
}

const JSON_TYPES: Record<string, string | undefined> = { dict: 'object', float: 'number', tuple: 'array' };

/** `set` is a category such as `live_multiple`, `multiple`, `parallel` or `irrelevance`. */
export function loadBfcl(folder: string, set: string): BfclCase[] {
  const file = `BFCL_v4_${set}.json`;
  const answerFile = path.join(folder, 'possible_answer', file);
  const answerRows = existsSync(answerFile) ? readRows<AnswerRow>(answerFile) : [];
  const truths = new Map(answerRows.map((row) => [row.id, row.ground_truth]));
  return readRows<QuestionRow>(path.join(folder, file)).map((row) => {
    const messages = row.question.flat();
    return {
      id: row.id,
      question: messages.findLast((message) => message.role === 'user')?.content ?? '',
      system: messages.find((message) => message.role === 'system')?.content,
      functions: row.function.map(({ name, description, parameters }) => ({
        name,
        description,
        inputSchema: toJsonSchema(parameters),
      })),
      answers: (truths.get(row.id) ?? []).flatMap((call) =>
        Object.entries(call).map(([name, accepted]) => ({ name, arguments: accepted })),
      ),
    };
  });
}

/** One catalogue from all cases. Where a name has several definitions, the first stands. */
export function poolFunctions(cases: BfclCase[]): BfclFunction[] {
  const pool = new Map<string, BfclFunction>();
  for (const entry of cases.flatMap((item) => item.functions)) if (!pool.has(entry.name)) pool.set(entry.name, entry);
  return [...pool.values()];
}

function readRows<Row>(file: string): Row[] {
  const lines = readFileSync(file, 'utf8').split('\n');
  return lines.filter((line) => line.trim()).map((line) => JSON.parse(line) as Row);
}

/** BFCL names its types as Python does. */
function toJsonSchema({ type, properties, items, ...rest }: JsonObject): JsonObject {
  const schema = typeof type === 'string' && type !== 'any' ? { type: JSON_TYPES[type] ?? type, ...rest } : rest;
  if (isObject(items)) schema.items = toJsonSchema(items);
  if (isObject(properties)) {
    const entries = Object.entries(properties);
    schema.properties = Object.fromEntries(
      entries.map(([name, property]) => [name, isObject(property) ? toJsonSchema(property) : property]),
    );
  }
  return schema;
}
