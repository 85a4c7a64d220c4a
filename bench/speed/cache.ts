// What Ollama has to read again in the course of a chat.
import { OllamaClient } from '../../src/core/ollama/client.ts';
import { toWireTool, type ChatRequest, type Message } from '../../src/core/ollama/wire.ts';
import { CALL_TOOL } from '../../src/core/tools/meta-tools.ts';
import type { ToolDefinition } from '../../src/protocol/tools.ts';
import { makeHost, NOTES_QUESTION } from '../rig.ts';
import { countTokens } from '../tokens.ts';
import { textOf, workspaceWith, type Bench } from './peers.ts';
import { render, startRecorder, WINDOW } from './recorder.ts';

function tokensAfterSharedStart(cached: string, prompt: string): number {
  let shared = 0;
  while (shared < prompt.length && prompt[shared] === cached[shared]) shared++;
  return countTokens(prompt.slice(shared));
}

/** Over a real chat whose later turns bring new tools. New are the messages that no earlier request had. */
export async function measureRereading(bench: Bench): Promise<{ requests: number; fresh: number; read: number }> {
  const { folder, servers } = workspaceWith(bench, 175);
  const recorder = await startRecorder(bench.url);
  const host = makeHost(folder, servers, { ollamaUrl: recorder.url, model: bench.model, temperature: 0 });
  await host.models.open(undefined, 'never', AbortSignal.timeout(300_000));
  recorder.exchanges.length = 0;
  const chat = host.newChat([]);
  for (const text of [NOTES_QUESTION, 'Use get-sum to add 320 and 45', 'Create a directory called trips']) {
    await chat.send({ text }, { approve: async () => 'once' });
  }
  await host.dispose();
  recorder.close();
  const totals = { requests: 0, fresh: 0, read: 0 };
  const seen = new Set<string>();
  let cached = '';
  for (const { body, reply } of recorder.exchanges) {
    const prompt = await render(bench.url, body);
    const keys = body.messages.map((message) => JSON.stringify([message.role, message.content, message.tool_calls]));
    if (cached) {
      const old = await render(bench.url, {
        ...body,
        messages: body.messages.filter((_, index) => seen.has(keys[index] ?? '')),
      });
      totals.requests++;
      totals.fresh += countTokens(prompt) - countTokens(old);
      totals.read += tokensAfterSharedStart(cached, prompt);
    }
    for (const key of keys) seen.add(key);
    cached = prompt + textOf(reply);
  }
  return totals;
}

const LATE_TOOLS: [string, string, string, string][] = [
  ['get_weather', 'Get the weather in a city.', 'city', 'Is it raining in Bern?'],
  ['track_parcel', 'Find where a parcel is.', 'code', 'Where is parcel XK42?'],
  ['define_word', 'Look a word up in the dictionary.', 'word', 'Look up "pannier" for me.'],
  ['play_song', 'Play a song.', 'title', 'Play Yesterday.'],
  ['get_stock_price', 'Get the price of a share.', 'symbol', 'What is ACME trading at?'],
  ['set_timer', 'Start a timer.', 'duration', 'Set a timer for ten minutes.'],
];

/** The three ways to bring a tool into a chat of about 700 tokens: the tokens that Ollama reads, and the right calls. */
export async function compareWays({ url, model }: Bench): Promise<string[]> {
  const client = new OllamaClient({ url, headers: {} });
  const tool = (name: string, description: string, key: string): ToolDefinition => {
    return {
      name,
      description,
      parameters: { type: 'object', properties: { [key]: { type: 'string' } }, required: [key] },
    };
  };
  const head = tool('read_file', 'Read a file.', 'path');
  const days = Array.from(
    { length: 24 },
    (_, day) => `Day ${day + 1}: ride ${40 + day} km, then rest at camp ${day * 7}.`,
  );
  const past: Message[] = [
    { role: 'user', content: `Here is my plan.\n${days.join('\n')}` },
    { role: 'assistant', content: 'That is a fine plan.' },
  ];
  const ask = (content: string): Message[] => [...past, { role: 'user', content }];
  const late = (definition: ToolDefinition, how: string, question: string): Message[] =>
    ask(`You also have access to these tools${how}:\n${JSON.stringify(toWireTool(definition))}\n\n${question}`);
  const ways: Record<
    string,
    (definition: ToolDefinition, question: string) => Pick<ChatRequest, 'messages' | 'tools'>
  > = {
    'A list that only grows': (definition, question) => ({
      messages: ask(question),
      tools: [head, definition].map(toWireTool),
    }),
    'In the chat, through call_tool': (definition, question) => ({
      messages: late(definition, ' through call_tool', question),
      tools: [head, CALL_TOOL].map(toWireTool),
    }),
    'In the chat, parsed by the host': (definition, question) => ({
      messages: late(definition, '', question),
      tools: [toWireTool(head)],
    }),
  };
  const rows: string[] = [];
  for (const [way, make] of Object.entries(ways)) {
    let read = 0;
    let right = 0;
    for (const [name, description, key, question] of LATE_TOOLS) {
      const request = { model, ...make(tool(name, description, key), question) };
      const before = await render(url, {
        model,
        messages: past,
        tools: request.tools?.filter((one) => one.function.name !== name),
      });
      read += tokensAfterSharedStart(before, await render(url, request));
      const options = { num_ctx: WINDOW, temperature: 0, num_predict: 60 };
      const { logprobs = [] } = await client.complete(
        { ...request, options, logprobs: true },
        AbortSignal.timeout(300_000),
      );
      right += Number(new RegExp(`"${name}"[^]*"${key}"`).test(logprobs.map(({ token }) => token).join('')));
    }
    rows.push(`| ${way} | ${Math.round(read / LATE_TOOLS.length)} | ${right} of ${LATE_TOOLS.length} |`);
  }
  return rows;
}
