// Learns what a Go template does by having Ollama render marked conversations. Such templates print tools as a struct
// dump, hide them after a result or drop calls, and their parser drops and misroutes calls. So Pannier takes over the
// printing and parsing, but keeps the template's own words and call syntax, on which the model was trained.
import { plainFormat, type Frame, type ToolFormat, type WrittenFormat } from './tool-format.ts';
import { toWireTool, type Message, type WireTool } from './wire.ts';

export type Render = (messages: Message[], tools?: WireTool[]) => Promise<string>;

const FIRST = 'probe_first';
const SECOND = 'probe_second';
const SYSTEM = 'PROBE_SYSTEM';
const ANSWER = 'PROBE_ANSWER';
const RESULT = 'PROBE_RESULT';

const OPENING: Message[] = [
  { role: 'system', content: SYSTEM },
  { role: 'user', content: 'Question' },
];
const FOLLOW_UP: Message = { role: 'user', content: 'More' };
const CALLING: Message = {
  role: 'assistant',
  content: '',
  tool_calls: [FIRST, SECOND].map((name) => ({ function: { name, arguments: { x: 1 } } })),
};
const TOOLS = [FIRST, SECOND].map((name) =>
  toWireTool({ name, description: 'Probe', parameters: { type: 'object', properties: { x: { type: 'number' } } } }),
);

export async function probeTemplate(render: Render): Promise<ToolFormat> {
  const answered = await render([...OPENING, { role: 'assistant', content: ANSWER }, FOLLOW_UP]);
  const called = await render([...OPENING, CALLING, FOLLOW_UP]);
  const syntax = readCallSyntax(replacementOf(ANSWER, answered, called));
  // A template that drops calls from the history gets Pannier's syntax; one with a syntax of its own keeps Ollama's parser.
  if (!syntax && called.includes(FIRST)) return { kind: 'native', templated: true };

  const withResult = await render([...OPENING, CALLING, { role: 'tool', content: RESULT, tool_name: FIRST }]);
  const asUser = await render([...OPENING, CALLING, { role: 'user', content: RESULT }]);
  const block = replacementOf(SYSTEM, await render(OPENING), await render(OPENING, TOOLS));
  return {
    ...plainFormat(syntax?.calls, syntax?.argumentsKey, withResult.includes(RESULT) && withResult !== asUser),
    ...(syntax && readToolBlock(block.replace(SYSTEM, '').trim())),
  };
}

/** What `changed` has where `base` has `marker`; empty if they differ elsewhere too. */
function replacementOf(marker: string, base: string, changed: string): string {
  const [before, after] = base.split(marker).map((part) => part.trim());
  const text = changed.trim();
  if (before === undefined || !after || !text.startsWith(before) || !text.endsWith(after)) return '';
  return text.slice(before.length, -after.length).trim();
}

function readCallSyntax(text: string): { calls: Frame; argumentsKey: string } | undefined {
  const call = /\{\s*"name":\s*"probe_\w+",\s*"(\w+)":\s*\{[^{}]*\}\s*\}/;
  const [open = '', argumentsKey, between = '', , close] = text.split(call);
  if (!argumentsKey || close === undefined) return undefined;
  // Some templates leave the commas out of a list.
  return { calls: { open, between: between || (open.endsWith('[') ? ', ' : '\n'), close }, argumentsKey };
}

function readToolBlock(block: string): Pick<WrittenFormat, 'tools' | 'wrapped'> | undefined {
  const first = bracketsAround(block, FIRST);
  const second = bracketsAround(block, SECOND);
  if (!first || !second) return undefined;
  const open = block.slice(0, first.start);
  const close = block.slice(second.end);
  const oneList = first.start === second.start;
  return {
    tools: oneList
      ? { open: `${open}[`, between: ',', close: `]${close}` }
      : { open, between: block.slice(first.end, second.start), close },
    wrapped: block.slice(first.start, first.end).includes('"function"'),
  };
}

/** The outermost brackets that hold `marker`. */
function bracketsAround(text: string, marker: string): { start: number; end: number } | undefined {
  let depth = 0;
  let start = 0;
  for (const { 0: bracket, index } of text.matchAll(/[[\]{}]/g)) {
    if ('[{'.includes(bracket)) {
      if (depth++ === 0) start = index;
    } else if (--depth === 0 && text.slice(start, index).includes(marker)) return { start, end: index + 1 };
  }
  return undefined;
}
