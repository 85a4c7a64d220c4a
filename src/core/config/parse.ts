import { getNodeValue, type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { fail } from '../../protocol/problem.ts';
import { Field, type FieldPath, type Place } from './field.ts';
import { parseYaml } from './parse-yaml.ts';
import { quoted } from './printable.ts';

const MAX_DEPTH = 64;
const WINDOWS_PATH = ['a backslash starts an escape that does not exist', 'In a path, write \\\\ or / for each \\.'];
const JSON_ERRORS: Record<string, string[]> = {
  CommaExpected: ['a comma is missing', 'Add it after the value before this one.'],
  ColonExpected: ['a colon is missing', 'Add it after the name.'],
  ValueExpected: ['a value is missing', 'Add the value, or remove the stray comma.'],
  PropertyNameExpected: ['a name is missing', 'Add the name in double quotes, or remove the stray comma.'],
  CloseBraceExpected: ['a } is missing', 'Close each { that is open.'],
  CloseBracketExpected: ['a ] is missing', 'Close each [ that is open.'],
  EndOfFileExpected: ['text follows the end', 'Put everything inside one pair of { }.'],
  UnexpectedEndOfString: ['a closing quote is missing', 'End the text with " on the same line.'],
  UnexpectedEndOfComment: ['a comment never ends', 'End it with */.'],
  InvalidEscapeCharacter: WINDOWS_PATH,
  InvalidUnicode: WINDOWS_PATH,
  InvalidCharacter: ['some text holds a tab or a control character', 'Remove it, or write \\t for a tab.'],
};
const STRAY_TEXT = ['it has an unexpected word or character', 'Use straight double quotes (") and plain spaces.'];

export function isYaml(file: string): boolean {
  return /\.ya?ml$/i.test(file);
}

function lineFinder(text: string): (offset: number) => number {
  const breaks = [...text.matchAll(/\r\n?|\n/g)].map((match) => match.index);
  return (offset) => {
    let [low, high] = [0, breaks.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((breaks[middle] ?? 0) < offset) low = middle + 1;
      else high = middle;
    }
    return low + 1;
  };
}

function refuseDepth(file: string): never {
  fail('config-too-large', `This file is nested more than ${MAX_DEPTH} levels deep.`, 'Flatten it.', { file });
}

function childOf(node: Node | undefined, step: string | number): Node | undefined {
  if (typeof step === 'number') return node?.children?.[step];
  return node?.children?.find((property) => property.children?.[0]?.value === step)?.children?.[1];
}

/** Of two equal keys one would be lost without a word, and a reader of the file could be shown the wrong one. */
function findRepeatedKey(file: string, node: Node, depth: number): Node | undefined {
  if (depth > MAX_DEPTH) refuseDepth(file);
  const seen = new Set<string>();
  for (const child of node.children ?? []) {
    const [key, value] = child.type === 'property' ? (child.children ?? []) : [undefined, child];
    if (key && seen.has(key.value)) return key;
    // "//" and "_comment" are how people write comments in plain JSON.
    if (key && !/^(\/\/|[_$]*comment)/i.test(key.value)) seen.add(key.value);
    const repeated = value && findRepeatedKey(file, value, depth + 1);
    if (repeated) return repeated;
  }
  return undefined;
}

function parseJson(file: string, text: string): Field {
  const lineAt = lineFinder(text);
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0]) {
    const [cause, remedy = ''] = JSON_ERRORS[printParseErrorCode(errors[0].error)] ?? STRAY_TEXT;
    const line = lineAt(Math.min(errors[0].offset, text.trimEnd().length));
    fail('config-syntax', `This is not valid JSON: ${cause}.`, remedy, { file, line });
  }
  const repeated = root && findRepeatedKey(file, root, 0);
  if (repeated) {
    const place = { file, line: lineAt(repeated.offset) };
    fail('config-syntax', `${quoted(repeated.value)} is written twice.`, 'Rename one, or merge the two.', place);
  }
  const locate = (path: FieldPath): Place | undefined => {
    const node = path.reduce(childOf, root);
    const start = node?.parent?.type === 'property' ? node.parent : node;
    return node && start && { offset: start.offset, source: text.slice(node.offset, node.offset + node.length) };
  };
  return new Field({ file, locate, lineAt }, root && getNodeValue(root));
}

/** JSON with comments and trailing commas, or YAML, by the file's name. */
export async function parseConfig(file: string, text: string): Promise<Field> {
  if (text.trimStart().startsWith('```')) {
    fail('config-syntax', 'This file starts with a Markdown code fence.', 'Remove the ``` lines.', { file, line: 1 });
  }
  try {
    return isYaml(file)
      ? await parseYaml(file, text.replace(/\r(?!\n)/g, '\n'), lineFinder(text))
      : parseJson(file, text);
  } catch (error) {
    if (error instanceof RangeError) refuseDepth(file);
    throw error;
  }
}
