import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import {
  CallToolRequestSchema,
  ErrorCode,
  ListResourcesRequestSchema,
  ListResourceTemplatesRequestSchema,
  ListToolsRequestSchema,
  McpError,
  ReadResourceRequestSchema,
  type CallToolResult,
} from '@modelcontextprotocol/sdk/types.js';
import { version } from '../../package.json';
import { formatProblem, messageOf, toProblem } from '../protocol/problem.ts';
import { ClientPrompts } from './client-prompts.ts';
import type { ServeOptions } from './options.ts';
import { mimeType, readResource, RESOURCE_TEMPLATES, RESOURCES } from './resources.ts';
import { openService, type Service } from './service.ts';
import { findTool, TOOL_DEFINITIONS } from './tools.ts';

/** Often enough that a client which extends its timeout on progress waits out a slow model. */
const HEARTBEAT_MS = 5000;
const RESOURCE_NOT_FOUND = -32002;

/** Serves on stdio. `closed` resolves when the client goes away or `options.signal` aborts. */
export async function serve(options: ServeOptions): Promise<{ closed: Promise<void>; dispose(): Promise<void> }> {
  // The low-level server, because the high-level one gives argument errors a shape of its own.
  const server = new Server({ name: 'pannier', version }, { capabilities: { tools: {}, resources: {} } });
  const prompts = new ClientPrompts(server, options);
  let opening: Promise<Service> | undefined;
  let opened: Service | undefined;
  const service = (): Promise<Service> => (opening ??= openService(options, prompts).then((made) => (opened = made)));
  const redact = (text: string): string => opened?.host.redactor.redact(text) ?? text;
  const toJson = (value: object): string =>
    JSON.stringify(value, (_key, member: unknown) => (typeof member === 'string' ? redact(member) : member));
  const toResult = (value: object, isError: boolean): CallToolResult => {
    const text = toJson(value);
    return { content: [{ type: 'text', text }], structuredContent: JSON.parse(text), isError };
  };

  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: TOOL_DEFINITIONS }));
  server.setRequestHandler(ListResourcesRequestSchema, () => ({ resources: RESOURCES }));
  server.setRequestHandler(ListResourceTemplatesRequestSchema, () => ({ resourceTemplates: RESOURCE_TEMPLATES }));

  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal, sendNotification }) => {
    const progressToken = params._meta?.progressToken;
    let count = 0;
    let latest = 'Waiting';
    const progress = (message = latest): void => {
      latest = redact(message);
      if (progressToken === undefined) return;
      const update = { progressToken, progress: ++count, message: latest };
      sendNotification({ method: 'notifications/progress', params: update }).catch(() => undefined);
    };
    const heartbeat = setInterval(progress, HEARTBEAT_MS);
    try {
      return toResult(await findTool(params.name).run(await service(), params.arguments, { signal, progress }), false);
    } catch (error) {
      return toResult({ error: toProblem(error) }, true);
    } finally {
      clearInterval(heartbeat);
    }
  });

  server.setRequestHandler(ReadResourceRequestSchema, async ({ params: { uri } }) => {
    try {
      return { contents: [{ uri, mimeType, text: toJson(await readResource(await service(), uri)) }] };
    } catch (error) {
      const problem = toProblem(error);
      const missing = problem.code === 'unknown-resource' || problem.code === 'model-not-served';
      const code = missing ? RESOURCE_NOT_FOUND : ErrorCode.InternalError;
      throw new McpError(code, redact(formatProblem(problem)), JSON.parse(toJson({ error: problem })));
    }
  });

  const stopping = new AbortController();
  server.onerror = (error) => options.log(redact(messageOf(error)));
  server.oninitialized = () => {
    service()
      .then(({ models }) => (options.preload ? models.preload(stopping.signal) : undefined))
      .catch((error: unknown) => stopping.signal.aborted || options.log(redact(formatProblem(toProblem(error)))));
  };
  // Closing aborts every request in hand.
  const closed = new Promise<void>((resolve) => (server.onclose = resolve)).then(() => stopping.abort());
  const close = (): void => void server.close();
  await server.connect(new StdioServerTransport());
  process.stdin.once('end', close);
  options.signal.addEventListener('abort', close);
  return { closed, dispose: async () => opened?.host.dispose() };
}
