import { pathToFileURL } from 'node:url';
import path from 'node:path';
import {
  Client,
  ProtocolError,
  ProtocolErrorCode,
  type CreateMessageRequestParams,
  type ElicitRequestParams,
  type ElicitResult,
} from '@modelcontextprotocol/client';
import manifest from '../../../package.json' with { type: 'json' };
import { messageOf } from '../../protocol/problem.ts';
import { NEVER_MS, type Deadlines } from './deadlines.ts';
import { TOOL_PAGES } from './limits.ts';
import type { ConnectionContext, SamplingRequest } from './types.ts';

/** An SDK client that offers a server only what this front can really answer. */
export function createClient(context: ConnectionContext, deadlines: Deadlines, probe: boolean): Client {
  const { options, log } = context;
  const { sample } = options;
  const canElicit = options.prompts.elicit !== undefined;
  // A server such as filesystem swaps its configured folders for the roots, even for none.
  const hasRoots = options.roots().length > 0;
  const client = new Client(
    { name: manifest.name, title: manifest.displayName, version: manifest.version },
    {
      capabilities: {
        ...(canElicit && { elicitation: { form: { applyDefaults: true }, url: {} } }),
        ...(sample && { sampling: {} }),
        ...(hasRoots && { roots: {} }),
      },
      versionNegotiation: { mode: probe ? 'auto' : 'legacy', probe: { timeoutMs: NEVER_MS } },
      listMaxPages: TOOL_PAGES,
      logger: { warn: (...parts) => log(parts.join(' ')) },
    },
  );
  client.onerror = (error) => log(messageOf(error));
  client.setNotificationHandler('notifications/message', ({ params: { level, data } }) =>
    log(`${level}: ${typeof data === 'string' ? data : JSON.stringify(data)}`),
  );
  if (canElicit) {
    client.setRequestHandler('elicitation/create', ({ params }, { mcpReq }) =>
      deadlines.whileAsking((signal) => elicit(params, context, signal), mcpReq.signal),
    );
  }
  if (sample) {
    client.setRequestHandler('sampling/createMessage', async ({ params }, { mcpReq }) => {
      const request = toSamplingRequest(context.server.id, params);
      const { text, model } = await deadlines.whileAsking((signal) => sample(request, signal), mcpReq.signal);
      return { role: 'assistant', content: { type: 'text', text }, model, stopReason: 'endTurn' };
    });
  }
  if (hasRoots) {
    client.setRequestHandler('roots/list', () => ({
      roots: options.roots().map((folder) => ({ uri: pathToFileURL(folder).href, name: path.basename(folder) })),
    }));
  }
  return client;
}

export async function elicit(
  params: ElicitRequestParams,
  { server, options, redact }: ConnectionContext,
  signal: AbortSignal,
): Promise<ElicitResult> {
  const isPage = params.mode === 'url';
  // Any other scheme would have the system open a file or a program.
  if (isPage && !/^https?:\/\//i.test(params.url)) {
    throw new ProtocolError(ProtocolErrorCode.InvalidParams, 'Only http and https addresses can be opened.');
  }
  // `href` spells look-alike letters and invisible characters out.
  const subject = isPage ? { url: new URL(params.url).href } : { schema: params.requestedSchema };
  const request = { server: server.id, message: redact(params.message), ...subject };
  const answer = (await options.prompts.elicit?.(request, signal)) ?? { action: 'decline' };
  if (answer.action !== 'accept' || isPage) return { action: answer.action };
  return { action: 'accept', content: (answer.content ?? {}) as ElicitResult['content'] };
}

function toSamplingRequest(server: string, params: CreateMessageRequestParams): SamplingRequest {
  return {
    server,
    system: params.systemPrompt,
    maxTokens: params.maxTokens,
    messages: params.messages.map(({ role, content }) => ({
      role,
      text: [content]
        .flat()
        .map((block) => (block.type === 'text' ? block.text : `[${block.type}, not shown]`))
        .join('\n'),
    })),
  };
}
