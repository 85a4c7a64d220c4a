import { isObject, type JsonObject } from '../../../protocol/tools.ts';
import type { Cursor } from './cursor.ts';
import { readKey, readMembers, readValue } from './literal.ts';
import { CALL_CLOSERS } from './markers.ts';
import type { RecoveryContext, WrittenCall } from './recover.ts';

export interface Reading {
  cursor: Cursor;
  context: RecoveryContext;
  /** The model stopped by itself, so a last bracket that is missing was forgotten, not cut off. */
  finished: boolean;
  /** Inside a family's call markup, where any name makes a call. */
  tagged: boolean;
  /** What has been read so far can only be the start of a call. */
  begun: boolean;
}

const NAME = /(?:[A-Za-z_][\w./-]{0,200})?/y;
const NAME_KEYS = ['name', 'tool', 'tool_name', 'function', 'function_name'];
const ARGUMENT_KEYS = ['arguments', 'parameters', 'args', 'params', 'input', 'tool_input'];
const NESTING_KEYS = ['function', 'function_call', 'tool_call', 'tool_calls'];
const LABEL_KEYS = ['type', 'id', 'index'];
const CALL_KEYS = new Set([...NAME_KEYS, ...ARGUMENT_KEYS, ...NESTING_KEYS, ...LABEL_KEYS]);
const MAX_NESTING = 4;

/** Reads one call, or one list of them, in any family's notation. */
export function readCalls(reading: Reading, depth = 0): WrittenCall[] | undefined {
  const { cursor } = reading;
  if (depth > MAX_NESTING) return undefined;
  if (cursor.skipSpace().take('[')) return readCallList(reading, depth);
  if (cursor.take('{')) return readJsonCall(reading, depth);
  const call = cursor.peek() === '<' ? readXmlCall(reading) : readNamedCall(reading);
  return call && [call];
}

function readCallList(reading: Reading, depth: number): WrittenCall[] | undefined {
  const { cursor } = reading;
  const calls: WrittenCall[][] = [];
  while (!cursor.skipSpace().take(']')) {
    if (calls.length && forgotBracket(reading)) break;
    const more = cursor.peek() === '[' ? undefined : readCalls(reading, depth + 1);
    if (!more) return undefined;
    calls.push(more);
    cursor.skipSpace().take(',');
  }
  return calls.flat();
}

/** Gives up at the first key that no call has, so that a JSON answer streams as text. */
function readJsonCall(reading: Reading, depth: number): WrittenCall[] | undefined {
  const { cursor } = reading;
  const members = new Map<string, unknown>();
  let name: string | undefined;
  let nested: WrittenCall[] | undefined;
  while (!cursor.skipSpace().take('}')) {
    const key = readKey(cursor, ':');
    if (key === undefined) return undefined;
    if (!reading.tagged && !CALL_KEYS.has(key)) return notACall(reading);
    const nests = name === undefined && NESTING_KEYS.includes(key) && /[[{]/.test(cursor.skipSpace().peek());
    const value = nests ? (nested = readCalls(reading, depth + 1)) : readValue(cursor);
    if (value === undefined) return undefined;
    if (name === undefined && NAME_KEYS.includes(key) && typeof value === 'string') {
      if (!reading.tagged && (value.includes(' ') || !reading.context.isTool(value))) return notACall(reading);
      name = value;
      reading.begun = true;
    } else members.set(key, value);
    if (typeof value === 'object' && forgotBracket(reading)) break;
    if (!cursor.skipSpace().take(',') && cursor.peek() !== '}') return undefined;
  }
  if (nested) return nested;
  if (!name) return undefined;
  const given = argumentsAmong(members);
  // Without markup, {"name": "search"} is more likely an answer, and a schema makes it a definition.
  const hasArguments = ARGUMENT_KEYS.some((key) => members.has(key));
  const isAnswer = hasArguments
    ? isSchema(given)
    : members.size > 0 || !name.includes('_') || !reading.context.names?.includes(name);
  if (isAnswer && !reading.tagged) return notACall(reading);
  return [{ name, arguments: given }];
}

function argumentsAmong(members: Map<string, unknown>): unknown {
  const key = ARGUMENT_KEYS.find((one) => members.has(one));
  const beside = [...members].filter(([one, value]) => one !== key && !isLabel(one, value, key !== undefined));
  const given = key === undefined ? {} : members.get(key);
  // Arguments written beside the name count too: dropping one could change what the call does.
  if (isObject(given)) return { ...Object.fromEntries(beside), ...given };
  return beside.length ? Object.fromEntries(members) : given;
}

function isLabel(key: string, value: unknown, hasArguments: boolean): boolean {
  return hasArguments ? [...LABEL_KEYS, 'description'].includes(key) : key === 'type' && value === 'function';
}

function isSchema(value: unknown): boolean {
  if (!isObject(value) || value.type !== 'object' || !isObject(value.properties)) return false;
  return Object.values(value.properties).every((one) => isObject(one) && 'type' in one && !('value' in one));
}

function notACall(reading: Reading): undefined {
  reading.begun = false;
  return undefined;
}

function forgotBracket({ cursor, finished }: Reading): boolean {
  const next = cursor.skipSpace().peek();
  return next === '' ? finished : [...CALL_CLOSERS, '```'].some((closer) => cursor.sees(closer));
}

/** Qwen's `<function=name><parameter=key>`, its variant with attributes, and Llama's `<function=name>{…}`. */
function readXmlCall(reading: Reading): WrittenCall | undefined {
  const { cursor } = reading;
  const opener = cursor.take('<function=', '<function name=', '<invoke name=');
  const name = opener && readTagName(cursor);
  if (!name) return undefined;
  reading.tagged = reading.begun = true;
  const parameters: [string, string][] = [];
  const json = cursor.skipSpace().peek() === '{' ? readValue(cursor) : null;
  while (cursor.skipSpace().take('<parameter=', '<parameter name=')) {
    const key = readTagName(cursor);
    const value = key && cursor.takeUntil('</parameter>');
    if (!key || value === undefined || value.includes('\n<parameter=')) return undefined;
    parameters.push([key, value.replace(/^\r?\n/, '').replace(/\r?\n$/, '')]);
  }
  const closed = cursor.take('</function>', '</invoke>') ?? forgotBracket(reading);
  return closed && json !== undefined ? { name, arguments: json ?? Object.fromEntries(parameters) } : undefined;
}

function readTagName(cursor: Cursor): string | undefined {
  const name = cursor.takeRun(/[^<>\n]{0,200}/y);
  return cursor.take('>') && name.replace(/["']/g, '').trim();
}

/** A name and then its arguments: pythonic, Gemma, Mistral, DeepSeek and Harmony. */
function readNamedCall(reading: Reading): WrittenCall | undefined {
  const { cursor, context, tagged } = reading;
  const prefix = tagged ? cursor.take('call:', 'function<｜tool▁sep｜>', 'print(') : cursor.take('call:');
  const name = cursor.takeRun(NAME);
  if (!name || !(tagged || ((prefix || cursor.peek() === '(') && context.isTool(name)))) return undefined;
  if (prefix) reading.begun = true;
  const given = cursor.take('(') ? readPythonArguments(reading) : readObjectArguments(reading);
  if (prefix === 'print(') cursor.take(')');
  return given === undefined ? undefined : { name, arguments: given };
}

function readPythonArguments(reading: Reading): unknown {
  const { cursor } = reading;
  const start = cursor.skipSpace().at;
  const keywords = cursor.peek() === ')' || readKey(cursor, '=') !== undefined;
  cursor.at = start;
  reading.begun ||= keywords || reading.tagged;
  if (keywords) return readMembers(cursor, '=', ')');
  const only = readValue(cursor);
  return cursor.skipSpace().take(')') ? only : undefined;
}

function readObjectArguments(reading: Reading): JsonObject | undefined {
  const { cursor } = reading;
  if (cursor.take('[CALL_ID]')) cursor.takeRun(/\w*/y);
  let fenced = false;
  for (;;) {
    const marker = cursor.skipSpace().take('[ARGS]', '<｜tool▁sep｜>', '<|constrain|>json', '<|message|>', '```json');
    if (!marker) break;
    fenced = marker === '```json';
    reading.begun = true;
  }
  if (!cursor.take('{')) return undefined;
  reading.begun = true;
  const members = readMembers(cursor, ':', '}');
  if (fenced) cursor.skipSpace().take('```');
  return members;
}
