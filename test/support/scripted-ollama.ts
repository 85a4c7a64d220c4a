import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

export type Reply =
  | string
  | {
      /** An array is sent a chunk each. */
      content?: string | string[];
      thinking?: string;
      calls?: { name: string; arguments: unknown }[];
      /** Between chunks. */
      delayMs?: number;
      /** After the chunks, never end. With no chunks, not even the headers come. */
      hang?: boolean;
      /** With a status it is the body; without, a line in the stream. */
      error?: string;
      status?: number;
      /** Laid over the last chunk. */
      done?: object;
      /** What the model wrote before Ollama's parser, sent when the request asks for logprobs. */
      raw?: string;
      /** Takes over the response. */
      respond?(response: ServerResponse): unknown;
    };

export interface ScriptedModel {
  name: string;
  capabilities?: string[];
  remote?: boolean;
  size?: number;
  /** 1B unless given. */
  parameters?: string;
  /** Laid over `/api/show`. */
  show?: object;
  /** Laid over its entry in `/api/ps`, and makes it loaded from the start. */
  loaded?: object;
}

/** An Ollama that gives exactly these replies, for faults and exact sequences. */
export async function startScriptedOllama(
  script: Reply[] | ((request: any) => Reply) = [],
  options: { models?: ScriptedModel[]; version?: string } = {},
) {
  const models = [...(options.models ?? [{ name: 'scripted:latest' }])];
  const loaded = new Set(models.filter((model) => model.loaded));
  const ollama = {
    url: '',
    /** Chat requests, without warm-ups, loads and unloads. */
    requests: [] as any[],
    warmups: [] as any[],
    unloads: [] as string[],
    /** The headers of every request. */
    headers: [] as any[],
    /** How many chat responses are open. */
    open: 0,
    script: Array.isArray(script) ? script : [],
    /** Cuts every connection, as a killed Ollama does. */
    cut: () => server.closeAllConnections(),
    async close() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };

  const server = createServer(async (request, response) => {
    const body = JSON.parse((await text(request).catch(() => '')) || '{}');
    const json = (value: object, status = 200) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(`${JSON.stringify(value)}\n`);
    const model = models.find(({ name }) => name === body.model || name === `${body.model}:latest`);
    const listed = ({ name, size = 1e9, parameters = '1B', remote }: ScriptedModel) => ({
      name,
      size,
      digest: name,
      details: { parameter_size: parameters },
      ...(remote && { remote_host: 'https://ollama.com:443' }),
    });
    ollama.headers.push(request.headers);
    if (request.url === '/api/version') return json({ version: options.version ?? '0.24.0' });
    if (request.url === '/api/tags') return json({ models: models.map(listed) });
    if (request.url === '/api/ps')
      return json({ models: [...loaded].map((one) => ({ ...listed(one), ...one.loaded })) });
    if (request.url === '/api/pull') {
      for (let completed = 0; completed <= 4; completed++) {
        response.write(`${JSON.stringify({ status: 'pulling', total: 4, completed })}\n`);
        await sleep(100);
      }
      if (!response.destroyed) models.push({ name: body.model ?? body.name });
      return response.end('{"status":"success"}\n');
    }
    if (!model) return json({ error: `model '${body.model}' not found` }, 404);
    if (request.url === '/api/show')
      return json({ capabilities: model.capabilities ?? ['completion', 'tools'], ...model.show });
    if (body.keep_alive === 0) {
      loaded.delete(model);
      ollama.unloads.push(model.name);
      return json({ done: true, done_reason: 'unload' });
    }
    loaded.add(model);
    const counts = { prompt_eval_count: Math.ceil(JSON.stringify([body.messages, body.tools]).length / 4.5) };
    if (!body.messages?.length || body.options?.num_predict === 1) {
      ollama.warmups.push(body);
      return json({ done: true, message: { role: 'assistant', content: '' }, ...counts });
    }
    ollama.requests.push(body);
    ollama.open++;
    response.on('close', () => ollama.open--);
    const next = typeof script === 'function' ? script(body) : ollama.script.shift();
    const reply = typeof next === 'string' ? { content: next } : (next ?? { status: 500, error: 'the script ran out' });
    if (reply.respond) return reply.respond(response);
    if (reply.status) return json({ error: reply.error }, reply.status);
    const last = { done: true, done_reason: 'stop', ...counts, eval_count: 20, eval_duration: 1e9, ...reply.done };
    const contents = [reply.content ?? []].flat();
    if (!body.stream) return json({ ...last, message: { role: 'assistant', content: contents.join('') } });

    const line = (value: object) => response.write(`${JSON.stringify(value)}\n`);
    const messages = [
      ...(reply.thinking ? [{ thinking: reply.thinking }] : []),
      ...contents.map((content) => ({ content })),
      ...(reply.calls ?? []).map((call) => ({ tool_calls: [{ function: call }] })),
    ];
    if (body.logprobs && reply.raw) line({ done: false, logprobs: [{ token: reply.raw }] });
    for (const message of messages) {
      if (response.destroyed) return;
      line({ done: false, message: { role: 'assistant', content: '', ...message } });
      if (reply.delayMs) await sleep(reply.delayMs);
    }
    if (reply.hang) return;
    line(reply.error ? { error: reply.error } : { ...last, message: { role: 'assistant', content: '' } });
    response.end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  ollama.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return ollama;
}
