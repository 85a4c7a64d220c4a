import type { Client, RequestOptions, Tool } from '@modelcontextprotocol/client';
import { fail } from '../../protocol/problem.ts';
import type { PromptSummary, ResourceSummary } from '../../protocol/status.ts';
import { ITEM_PAGES, LISTED_ITEMS, TOOLS_PER_SERVER } from './limits.ts';
import type { ConnectionContext, ListedTool } from './types.ts';

const ABOUT_CHARS = 200;

/** Lists are cached and shown to the model, and a server may quote its own settings in their prose. */
function withoutSecrets<T>(value: T, redact: (text: string) => string): T {
  const isProse = (key: string): boolean => key === 'description' || key === 'default' || key === 'title';
  return JSON.parse(
    JSON.stringify(value, (key, field: unknown) => (typeof field === 'string' && isProse(key) ? redact(field) : field)),
  ) as T;
}

export function readAbout(client: Client, { redact }: ConnectionContext): string {
  const { title, description } = client.getServerVersion() ?? {};
  const prose = (description ?? client.getInstructions() ?? '').replace(/^\s*#.*$/gm, '').trim();
  const [firstSentence = ''] = prose.split(/(?<=[.!?])\s|\n/, 1);
  return redact(title ?? firstSentence).slice(0, ABOUT_CHARS);
}

export async function readTools(
  client: Client,
  { server, redact, log }: ConnectionContext,
  options: RequestOptions,
): Promise<ListedTool[]> {
  const { tools } = await client.listTools(undefined, { ...options, cacheMode: 'bypass' });
  const byName = new Map<string, Tool>();
  for (const tool of tools) {
    if (byName.has(tool.name)) log(`Left out a second tool named ${tool.name}.`);
    else byName.set(tool.name, tool);
  }
  if (byName.size > TOOLS_PER_SERVER) {
    const message = `The server "${server.id}" lists ${byName.size} tools, and the limit is ${TOOLS_PER_SERVER}.`;
    fail('too-many-tools', message, 'Set the server up to offer fewer.');
  }
  return [...byName.values()].map(({ name, title, description = '', inputSchema, annotations }) =>
    withoutSecrets({ name, title, description, inputSchema, annotations }, redact),
  );
}

/** The first pages only: a server may list every file on a drive. */
async function firstItems<T>(
  readPage: (params: { cursor?: string }) => Promise<[items: T[], nextCursor?: string]>,
  log: (line: string) => void,
): Promise<T[]> {
  let [items, cursor] = await readPage({});
  for (let pages = 1; cursor && pages < ITEM_PAGES && items.length < LISTED_ITEMS; pages++) {
    const [more, next] = await readPage({ cursor });
    [items, cursor] = [items.concat(more), next];
  }
  const kept = items.slice(0, LISTED_ITEMS);
  if (cursor || kept.length < items.length) log(`Kept the first ${kept.length} entries of a longer list.`);
  return kept;
}

export async function readPrompts(
  client: Client,
  { redact, log }: ConnectionContext,
  options: RequestOptions,
): Promise<PromptSummary[]> {
  if (!client.getServerCapabilities()?.prompts) return [];
  const prompts = await firstItems(async (params) => {
    const page = await client.request({ method: 'prompts/list', params }, options);
    return [page.prompts, page.nextCursor];
  }, log);
  return prompts.map(({ name, description, arguments: args = [] }) =>
    withoutSecrets({ name, description, arguments: args }, redact),
  );
}

export async function readResources(
  client: Client,
  { redact, log }: ConnectionContext,
  options: RequestOptions,
): Promise<ResourceSummary[]> {
  if (!client.getServerCapabilities()?.resources) return [];
  const lists = await Promise.allSettled([
    firstItems<ResourceSummary>(async (params) => {
      const page = await client.request({ method: 'resources/list', params }, options);
      return [page.resources.map((one) => ({ ...one, template: false })), page.nextCursor];
    }, log),
    firstItems<ResourceSummary>(async (params) => {
      const page = await client.request({ method: 'resources/templates/list', params }, options);
      return [page.resourceTemplates.map((one) => ({ ...one, uri: one.uriTemplate, template: true })), page.nextCursor];
    }, log),
  ]);
  // Many servers have only one of the two methods.
  if (lists[0].status === 'rejected' && lists[1].status === 'rejected') throw lists[0].reason;
  return lists
    .flatMap((list) => (list.status === 'fulfilled' ? list.value : []))
    .map(({ uri, name, description, template }) =>
      withoutSecrets({ uri, name: redact(name), description, template }, redact),
    );
}
