import type { ToolCall, ToolDefinition } from '../../protocol/tools.ts';
import { toWireTool } from './wire.ts';

/** How a list is printed. */
export interface Frame {
  open: string;
  between: string;
  close: string;
}

/** Pannier prints the tools into the system message and reads the calls out of the reply. */
export interface WrittenFormat {
  kind: 'written';
  tools: Frame;
  /** Whether each definition sits in `{"type":"function","function":…}`. */
  wrapped: boolean;
  calls: Frame;
  argumentsKey: string;
  /** Whether the template prints messages of role `tool`, and sets them apart from the user's. */
  toolRole: boolean;
  /** The model never answers while it can see tools, so it has to be told when to. */
  callsOnly?: boolean;
}

/** Ollama prints the tools and parses the calls. */
interface NativeFormat {
  kind: 'native';
  /** Go templates may leave out the calls of a message that has text, and their parser may misroute a call. */
  templated: boolean;
}

export type ToolFormat = WrittenFormat | NativeFormat;

const HERMES_CALLS: Frame = {
  open: '<tool_call>\n',
  between: '\n</tool_call>\n<tool_call>\n',
  close: '\n</tool_call>',
};

/** For a model whose template has no wording of its own to reuse. */
export function plainFormat(calls = HERMES_CALLS, argumentsKey = 'arguments', toolRole = false): WrittenFormat {
  const example = `${calls.open}{"name": "tool_name", "${argumentsKey}": {"parameter": "value"}}${calls.close}`;
  const close = `\n</tools>\n\nTo call a tool, reply with only this, then wait for the result:\n${example}`;
  const tools = { open: 'You can call these tools:\n<tools>\n', between: '\n', close };
  return { kind: 'written', tools, wrapped: false, calls, argumentsKey, toolRole };
}

export function printTools(format: WrittenFormat, definitions: ToolDefinition[]): string {
  const printed = definitions.map((definition) => JSON.stringify(format.wrapped ? toWireTool(definition) : definition));
  return frame(format.tools, printed);
}

export function printCalls(format: WrittenFormat, calls: Pick<ToolCall, 'name' | 'arguments'>[]): string {
  const printed = calls.map((call) => `{"name": "${call.name}", "${format.argumentsKey}": ${spaced(call.arguments)}}`);
  return frame(format.calls, printed);
}

function frame({ open, between, close }: Frame, items: string[]): string {
  return open + items.join(between) + close;
}

/** JSON as models write it, so that a call in the history matches the tokens in Ollama's cache. */
function spaced(value: unknown): string {
  return JSON.stringify(value, null, 1).replace(/,\n */g, ', ').replace(/\n */g, '');
}
