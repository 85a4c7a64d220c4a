import type { Image, JsonObject, ToolDefinition } from '../../protocol/tools.ts';
import { estimateTokens, takeTokens } from '../ollama/tokens.ts';
import { printCalls, type ToolFormat } from '../ollama/tool-format.ts';
import { toWireTool, type Message } from '../ollama/wire.ts';
import { neutralise } from '../tools/calls/control-tokens.ts';
import { CALL_TOOL, READ_MORE } from '../tools/meta-tools.ts';
import { asksWhere } from '../tools/selection/workspace-files.ts';
import type { Entry, StepEntry, UserEntry } from './history.ts';

export interface Style {
  /** Absent for a request without tools, in which results read as plain material. */
  format?: ToolFormat;
  vision: boolean;
  /** The tools at the top of the request. A native model reaches the others through `call_tool`. */
  head: ReadonlySet<string>;
}

export interface Rendered {
  messages: Message[];
  /** What was cut short or masked, as its id and the name that the user knows. */
  shortened: [string, string][];
}

type Material = (id: string, label: string, text: string, images?: Image[]) => { content: string; images: string[] };

/** `allowance` is the tokens that the entry's results or attachments may take together; 0 masks them and its tools. */
export function renderEntry(entry: Entry, style: Style, allowance: number, current: boolean): Rendered {
  const shortened: [string, string][] = [];
  const texts = entry.kind === 'user' ? (entry.message.attachments ?? []) : entry.calls.map(({ output }) => output);
  const share =
    texts.length > 1
      ? fairShare(
          texts.map((item) => item?.text ?? ''),
          allowance,
        )
      : allowance;
  const material: Material = (id, label, text, images = []) => {
    const shown = text.length > NOT_WORTH_CUTTING ? takeTokens(text, share) : text;
    const seen = style.vision && allowance > 0;
    if (shown.length < text.length) shortened.push([id, label]);
    const unseen = images.length && !seen ? '\n[An image, which you cannot see.]' : '';
    return {
      content: neutralise(shown) + pagingNote(id, shown.length, text.length, Boolean(style.format)) + unseen,
      images: seen ? images.map(({ data }) => data) : [],
    };
  };
  const messages =
    entry.kind === 'user'
      ? [userMessage(entry, material)]
      : stepMessages(withShortArguments(entry, allowance), style, material, current);
  const last = messages.at(-1);
  if (last && style.format && allowance > 0 && entry.tools.length) {
    // Small models attend to what comes last: the question, or else the tools that they asked for.
    const parts = [last.content, moreTools(entry.tools, style.format)];
    last.content = (entry.kind === 'user' ? parts.reverse() : parts).join('\n\n');
  }
  for (const message of messages) if (!message.images?.length) delete message.images;
  return { messages, shortened };
}

/** The note that stands for a cut is about this long. */
const NOT_WORTH_CUTTING = 100;
const REPEATED_CHARS = 500;

function userMessage({ message, ids }: UserEntry, material: Material): Message {
  const attached = (message.attachments ?? []).map(({ label, text = '', image }, index) => {
    const { content, images } = material(ids[index] ?? '', label, text, image && [image]);
    return { content: `<attached name=${neutralise(JSON.stringify(label))}>\n${content}\n</attached>`, images };
  });
  return {
    role: 'user',
    content: [...attached.map(({ content }) => content), neutralise(message.text)].join('\n\n'),
    images: attached.flatMap(({ images }) => images),
  };
}

function stepMessages(step: StepEntry, { format, head }: Style, material: Material, current: boolean): Message[] {
  // Templates print thinking only since the last user message.
  const assistant: Message = {
    role: 'assistant',
    content: step.text,
    ...(current && step.thinking && { thinking: step.thinking }),
  };
  if (!step.calls.length) return [assistant];
  const results = step.calls.map(({ call, output }) => {
    const { content, images } = material(call.id, `the result of ${call.name}`, output?.text ?? '', output?.images);
    const flag = output?.isError && !/^error\b/i.test(content) ? 'Error: ' : '';
    return { call, content: flag + content || 'There was no text in the result.', images };
  });
  if (!format) {
    return results.map(({ call, content, images }) => {
      return {
        role: 'user',
        content: `Result of ${call.name} ${neutralise(JSON.stringify(call.arguments))}:\n${content}`,
        images,
      };
    });
  }
  const dispatched = format.kind === 'native' && head.has(CALL_TOOL.name);
  const calls = results.map(({ call: { id, name, arguments: args } }) => ({
    id,
    function:
      dispatched && !head.has(name)
        ? { name: CALL_TOOL.name, arguments: { name, arguments: args } }
        : { name, arguments: args },
  }));
  if (format.kind === 'written') {
    assistant.content = [
      step.text,
      printCalls(
        format,
        calls.map((call) => call.function),
      ),
    ]
      .join('\n')
      .trim();
  } else {
    assistant.tool_calls = calls;
    if (format.templated) assistant.content = '';
  }
  const answers = results.map(({ call, content, images }, index): Message => {
    if (format.kind === 'written' && !format.toolRole) {
      // A result now stands where the question did, and a small model would take it for a new one.
      const reminds = index === results.length - 1 && !step.calls.some(({ output }) => output?.isError);
      const how = call.name === 'search_files' && asksWhere(endOf(step.question)) ? ' Name the file.' : '';
      const asked = reminds ? `\n\nI asked: ${neutralise(endOf(step.question))}${how}` : '';
      return { role: 'user', content: `<tool_response>\n${content}\n</tool_response>${asked}`, images };
    }
    return { role: 'tool', content, images, tool_name: calls[index]?.function.name, tool_call_id: call.id };
  });
  return [assistant, ...answers];
}

/** As much of a question as is worth repeating. */
export function endOf(question: string): string {
  return question.slice(-REPEATED_CHARS);
}

/** A file that the model wrote in a call can be as large as any result. */
function withShortArguments(step: StepEntry, allowance: number): StepEntry {
  const shorten = (_key: string, value: unknown): unknown => {
    const shown = typeof value === 'string' ? takeTokens(value, Math.max(allowance, NOT_WORTH_CUTTING)) : value;
    return shown === value ? value : `${shown} [the rest is left out here]`;
  };
  const calls = step.calls.map(({ call, output }) => ({
    call: { ...call, arguments: JSON.parse(JSON.stringify(call.arguments, shorten)) as JsonObject },
    output,
  }));
  return { ...step, calls };
}

/** The largest share under which the texts fit: what a short one leaves over goes to the long ones. */
function fairShare(texts: string[], allowance: number): number {
  const sizes = texts.map((text) => estimateTokens(takeTokens(text, allowance))).sort((a, b) => a - b);
  let left = allowance;
  for (const [index, size] of sizes.entries()) {
    const share = Math.floor(left / (sizes.length - index));
    if (size > share) return share;
    left -= size;
  }
  return allowance;
}

function pagingNote(id: string, shown: number, length: number, withTools: boolean): string {
  if (shown === length) return '';
  const state = shown ? `Cut after ${shown} of ${length} characters.` : 'Left out to save room.';
  return `\n[${state}${withTools ? ` To read on, call ${READ_MORE.name} with id "${id}" and offset ${shown}.` : ''}]`;
}

function moreTools(tools: ToolDefinition[], format: ToolFormat): string {
  const how = format.kind === 'native' ? ` through ${CALL_TOOL.name}` : '';
  const wrapped = format.kind === 'written' && format.wrapped;
  const printed = tools.map((tool) => JSON.stringify(wrapped ? toWireTool(tool) : tool));
  return `You also have access to these tools${how}:\n${neutralise(printed.join('\n'))}`;
}
