// The tools that are about the chat itself.
import { fail } from '../../protocol/problem.ts';
import type { JsonObject, ToolDefinition } from '../../protocol/tools.ts';

/** All of its properties are required. */
export function objectSchema(properties: JsonObject): JsonObject {
  return { type: 'object', properties, required: Object.keys(properties) };
}

export const FIND_TOOLS: ToolDefinition = {
  name: 'find_tools',
  description: 'Find more tools by English keywords.',
  parameters: objectSchema({ query: { type: 'string' } }),
};

/** Ollama prints `tools` ahead of the history, so a tool added there would make it read the whole chat again. */
export const CALL_TOOL: ToolDefinition = {
  name: 'call_tool',
  description: 'Call a tool given later in the chat.',
  parameters: objectSchema({ name: { type: 'string' }, arguments: { type: 'object' } }),
};

export const READ_MORE: ToolDefinition = {
  name: 'read_more',
  description: 'Read more of a result that was cut.',
  parameters: objectSchema({ id: { type: 'string' }, offset: { type: 'integer' } }),
};

export function readPage(texts: ReadonlyMap<string, string>, id: string, offset: number, size: number): string {
  const text =
    texts.get(id) ?? fail('no-such-result', `There is no result "${id}".`, 'Use the id that its note gives.');
  const end = Math.max(0, offset) + size;
  const note = end < text.length ? `To read on, use offset ${end}.` : 'That is the end.';
  return `${text.slice(end - size, end)}\n[${note}]`;
}
