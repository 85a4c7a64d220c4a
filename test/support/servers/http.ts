import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { cleanUpLater } from './harness.ts';

type Handler = (request: IncomingMessage, response: ServerResponse, body: string) => unknown;

/** An HTTP server on loopback, or on a socket file, until `cleanUp`. */
export async function serveHttp(handler: Handler, socketFile?: string) {
  const server = createServer(async (request, response) => handler(request, response, await text(request)));
  await once(socketFile ? server.listen(socketFile) : server.listen(0, '127.0.0.1'), 'listening');
  const close = () => server.close().closeAllConnections();
  cleanUpLater(close);
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, server, close };
}

export function sendJson(response: ServerResponse, value: unknown, status = 200) {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(value));
}

/** The replies of a minimal server of 2025 with one tool, `run`. */
export function replyTo({ id, method, params }: any) {
  const result = {
    initialize: { protocolVersion: '2025-06-18', capabilities: { tools: {} }, serverInfo: { name: 's', version: '1' } },
    'tools/list': { tools: [{ name: 'run' }] },
    'tools/call': { content: [{ type: 'text', text: 'ran'.repeat(params?.arguments?.times ?? 1) }] },
  }[method];
  return { jsonrpc: '2.0', id, ...(result ? { result } : { error: { code: -32601, message: 'Method not found' } }) };
}

/** That server over Streamable HTTP, with sessions. `run` takes `{cut}` to break off, and `{stream}` to use SSE. */
export function sessionServer() {
  const sessions = new Set<unknown>();
  const calls: unknown[] = [];
  const handle: Handler = ({ method, headers }, response, body) => {
    const session = headers['mcp-session-id'];
    if (method === 'DELETE') sessions.delete(session);
    if (method !== 'POST') return response.writeHead(405).end();
    const message = JSON.parse(body);
    if (message.method === 'initialize') {
      const id = randomUUID();
      sessions.add(id);
      response.setHeader('mcp-session-id', id);
    } else if (!sessions.has(session)) {
      return response.writeHead(session ? 404 : 400).end();
    }
    if (message.id === undefined) return response.writeHead(202).end();
    const args = message.params?.arguments;
    if (args) calls.push(args);
    if (!args?.cut && !args?.stream) return sendJson(response, replyTo(message));
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    if (args.cut) response.write(': working\n\n', () => response.destroy());
    else response.end(`data: ${JSON.stringify(replyTo(message))}\n\n`);
  };
  return { sessions, calls, handle };
}
