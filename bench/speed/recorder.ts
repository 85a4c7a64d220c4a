// Stands between a host and Ollama, so that every host is timed by the same clock at the same place.
import { once } from 'node:events';
import { createServer, request } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { OllamaClient } from '../../src/core/ollama/client.ts';
import type { ChatRequest } from '../../src/core/ollama/wire.ts';

export interface Exchange {
  body: ChatRequest;
  arrived: number;
  firstByte?: number;
  ended?: number;
  reply: string;
}

interface Recorder {
  url: string;
  /** Chat requests that want a reply: no loads, probes or warm-ups. */
  exchanges: Exchange[];
  /** Keeps those requests from Ollama, where only their arrival and size matter. */
  holding: boolean;
  close(): void;
}

export const WINDOW = 8192;

export async function startRecorder(ollamaUrl: string): Promise<Recorder> {
  const server = createServer(async (incoming, response) => {
    const arrived = performance.now();
    const sent = await buffer(incoming);
    const body = (/chat/.test(incoming.url ?? '') ? JSON.parse(String(sent)) : {}) as ChatRequest;
    const exchange: Exchange = { body, arrived, reply: '' };
    if (body.messages?.length && body.options?.num_predict !== 1) {
      recorder.exchanges.push(exchange);
      if (recorder.holding) return;
    }
    const onward = request(
      ollamaUrl + incoming.url,
      { method: incoming.method, headers: { 'content-type': 'application/json' } },
      (reply) => {
        response.writeHead(reply.statusCode ?? 500, reply.headers);
        reply.on('data', (chunk: Buffer) => {
          exchange.firstByte ??= performance.now();
          exchange.reply += chunk;
        });
        reply.pipe(response);
      },
    );
    onward.on('error', () => response.destroy()).end(sent);
    response.on('close', () => {
      exchange.ended = performance.now();
      onward.destroy();
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const recorder: Recorder = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    exchanges: [],
    holding: false,
    close: () => server.close().closeAllConnections(),
  };
  return recorder;
}

/** The text that the model would read, uncut. */
export async function render(ollamaUrl: string, { model, messages, tools }: ChatRequest): Promise<string> {
  // The OpenAI route allows content in parts.
  const plain = messages.map((message) => ({
    ...message,
    content: [message.content ?? '']
      .flat()
      .map((part) => (part as { text?: string }).text ?? part)
      .join(''),
  }));
  const body = {
    model,
    messages: plain,
    tools,
    options: { num_ctx: WINDOW },
    truncate: false,
    _debug_render_only: true,
  };
  const reply = await new OllamaClient({ url: ollamaUrl, headers: {} }).complete(body, AbortSignal.timeout(120_000));
  return reply._debug_info?.rendered_template ?? '';
}
