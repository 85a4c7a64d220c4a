import { isSpecType } from '@modelcontextprotocol/client';
import { isObject, type JsonObject } from '../../protocol/tools.ts';
import { SCHEMA_DEPTH } from './limits.ts';
import { withoutNulls } from './messages.ts';

type Warn = (line: string) => void;

const HINTS = ['readOnlyHint', 'openWorldHint', 'destructiveHint'];

const asText = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);
const asObject = (value: unknown): JsonObject => (isObject(value) ? value : {});

/** Leaves out `outputSchema`: the SDK would throw away a result that differs from it, after the tool has run. */
function repairTool(tool: JsonObject): JsonObject {
  const schema = withoutNulls(asObject(tool.inputSchema));
  schema.type = 'object';
  if (!isObject(schema.properties)) delete schema.properties;
  if (Array.isArray(schema.required)) schema.required = schema.required.filter((name) => typeof name === 'string');
  else delete schema.required;
  const annotations = asObject(tool.annotations);
  const hints = HINTS.filter((hint) => typeof annotations[hint] === 'boolean');
  return withoutNulls({
    name: tool.name || undefined,
    title: asText(tool.title) ?? asText(annotations.title),
    description: asText(tool.description),
    inputSchema: schema,
    annotations: hints.length > 0 ? Object.fromEntries(hints.map((hint) => [hint, annotations[hint]])) : undefined,
  });
}

function isDeeperThan(levels: number, value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levels === 0 || Object.values(value).some((inner) => isDeeperThan(levels - 1, inner));
}

function isUsableTool(tool: unknown): boolean {
  return !isDeeperThan(SCHEMA_DEPTH, asObject(tool).inputSchema) && isSpecType.Tool(tool);
}

/** Tools that only run as tasks, or that belong to a server's own user interface. */
function isNotForModels(tool: JsonObject): boolean {
  const { visibility } = asObject(asObject(tool._meta).ui);
  return (
    asObject(tool.execution).taskSupport === 'required' || (Array.isArray(visibility) && !visibility.includes('model'))
  );
}

function repairPrompt(prompt: JsonObject): JsonObject {
  return withoutNulls({ ...prompt, arguments: objectsIn(prompt.arguments) });
}

function repairBlock(written: unknown): JsonObject {
  if (typeof written === 'string') return { type: 'text', text: written };
  const block = withoutNulls({ ...asObject(written), annotations: null, _meta: null });
  if (isObject(block.resource)) block.resource = withoutNulls(block.resource);
  if (isSpecType.ContentBlock(block)) return block;
  const kind = asText(block.type) ?? 'unknown';
  return { type: 'text', text: asText(block.text) ?? `[Content of type "${kind}" that cannot be read]` };
}

function objectsIn(list: unknown): JsonObject[] {
  return Array.isArray(list) ? list.filter(isObject).map(withoutNulls) : [];
}

function keepValid(items: JsonObject[], isValid: (item: unknown) => boolean, warn: Warn): JsonObject[] {
  return items.filter((item) => {
    if (isValid(item)) return true;
    warn(
      `Left out an entry that is malformed or nested too deeply: ${asText(item.name) ?? asText(item.uri) ?? 'it has no name'}.`,
    );
    return false;
  });
}

function repairedFields(method: string, result: JsonObject, warn: Warn): JsonObject {
  const valid = (field: string, isValid: (item: unknown) => boolean, items = objectsIn(result[field])): JsonObject => ({
    [field]: keepValid(items, isValid, warn),
    nextCursor: asText(result.nextCursor) || undefined,
  });
  switch (method) {
    case 'tools/list': {
      const tools = objectsIn(result.tools).filter((tool) => !isNotForModels(tool));
      return valid('tools', isUsableTool, tools.map(repairTool));
    }
    case 'prompts/list':
      return valid('prompts', isSpecType.Prompt, objectsIn(result.prompts).map(repairPrompt));
    case 'resources/list':
      return valid('resources', isSpecType.Resource);
    case 'resources/templates/list':
      return valid('resourceTemplates', isSpecType.ResourceTemplate);
    case 'resources/read':
      return { contents: objectsIn(result.contents) };
    case 'prompts/get':
      return { messages: objectsIn(result.messages).map((one) => ({ ...one, content: repairBlock(one.content) })) };
    case 'tools/call': {
      // Before 2026-07-28 the SDK takes only an object as structured content.
      const data = result.structuredContent;
      const bare = data !== undefined && data !== null && !isObject(data);
      const content = [result.content ?? []].flat();
      return {
        content: (bare && content.length === 0 ? [JSON.stringify(data)] : content).map(repairBlock),
        structuredContent: bare ? undefined : data,
        isError: Boolean(result.isError),
      };
    }
    default:
      return {};
  }
}

/** The SDK rejects a whole result for one bad item. This mends the item, or leaves it out. */
export function repairResult(method: string, result: JsonObject, warn: Warn): JsonObject {
  if (result.resultType === 'input_required') return result;
  return withoutNulls({ resultType: 'complete', ...result, ...repairedFields(method, result, warn) });
}
