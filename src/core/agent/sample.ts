import type { SamplingRequest } from '../mcp/types.ts';
import type { Model } from '../ollama/model.ts';
import type { Message } from '../ollama/wire.ts';
import { neutralise } from '../tools/calls/control-tokens.ts';

/** Answers a server's own question. The model sees nothing of any chat, and has no tools. */
export async function sample(model: Model, request: SamplingRequest, signal: AbortSignal): Promise<string> {
  const system = request.system ? [{ role: 'system' as const, text: request.system }] : [];
  const messages = [...system, ...request.messages].map(({ role, text }): Message => ({
    role,
    content: neutralise(text),
  }));
  const options = { num_predict: Math.max(1, Math.min(request.maxTokens, model.window)) };
  const reply = await model.client.complete(model.request({ messages }, options, false), signal);
  await model.record({ messages }, reply);
  return reply.message?.content ?? '';
}
