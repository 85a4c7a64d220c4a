// What the tutorials do: every tool's schema as it comes, no system prompt and no repair.
import type { Host } from '../src/core/host.ts';
import { toWireTool, type Message, type WireCall, type WireTool } from '../src/core/ollama/wire.ts';
import { messageOf } from '../src/protocol/problem.ts';
import type { JsonObject } from '../src/protocol/tools.ts';

interface PlainRun {
  answer: string;
  calls: WireCall['function'][];
  messages: Message[];
  error?: string;
}

const PLAIN_STEPS = 6;

export async function plainTools(host: Host): Promise<WireTool[]> {
  await host.config();
  await host.servers.startAll();
  const tools = (await host.servers.listTools({ start: true })).flatMap((list) => list.tools);
  return tools.map(({ name, description, inputSchema }) => toWireTool({ name, description, parameters: inputSchema }));
}

/** It borrows the host's connections, and its model with the same options, seed and thinking mode. */
export async function runPlainLoop(
  host: Host,
  question: string,
  { steps = PLAIN_STEPS, answerChars = Infinity } = {},
): Promise<PlainRun> {
  const { signal } = new AbortController();
  const { model } = await host.models.open(undefined, 'never', signal);
  const tools = await plainTools(host);
  const sources = (await host.servers.listTools({ start: true })).flatMap((list) => list.tools);
  const run: PlainRun = { answer: '', calls: [], messages: [{ role: 'user', content: question }] };
  try {
    for (let step = 0; step < steps; step++) {
      const message = { role: 'assistant' as const, content: '', tool_calls: [] as WireCall[] };
      await model.client.stream(model.request({ messages: run.messages, tools }), signal, (chunk) => {
        message.content += chunk.message?.content ?? '';
        message.tool_calls.push(...(chunk.message?.tool_calls ?? []));
        return message.content.length > answerChars;
      });
      run.messages.push(message);
      if (!message.tool_calls.length) return { ...run, answer: message.content };
      for (const { function: call } of message.tool_calls) {
        run.calls.push(call);
        const tool = sources.find(({ name }) => name === call.name);
        const result =
          tool && host.servers.callTool(tool, call.arguments as JsonObject, { signal, onProgress: () => {} });
        const content = (await result?.then(({ text }) => text, messageOf)) ?? 'Unknown tool';
        run.messages.push({ role: 'tool', tool_name: call.name, content });
      }
    }
  } catch (error) {
    run.error = messageOf(error);
  }
  return run;
}
