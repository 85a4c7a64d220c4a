import { fail, toProblem } from '../protocol/problem.ts';
import type { SetupCheck } from '../protocol/status.ts';
import { Chat } from './chat/chat.ts';
import type { ChatServices } from './chat/services.ts';
import type { Host } from './host.ts';
import { unmatchedTools } from './mcp/unmatched-tools.ts';
import { problemsOf } from './server-problems.ts';
import { Catalogue } from './tools/catalogue.ts';
import type { BuiltinTool } from './workspace/tool.ts';

const TEST_TOOL: BuiltinTool = {
  name: 'get_weather',
  description: 'Get the weather in a city.',
  inputSchema: { type: 'object', properties: { city: { type: 'string' } }, required: ['city'] },
  readOnly: true,
  prepare: async () => ({ run: async () => ({ text: 'Sunny, 17 degrees.' }) }),
};

/** Tests each part in turn, for real. A check that depends on a failed one is not made. */
export async function* checkSetup(
  host: Host,
  services: ChatServices,
  signal: AbortSignal,
  model?: string,
): AsyncIterable<SetupCheck> {
  const check = (title: string, test: () => Promise<string>): Promise<SetupCheck> =>
    test().then(
      (found) => ({ title, found }),
      (error: unknown) => ({ title, problem: toProblem(error) }),
    );
  const modelChecks = {
    Ollama: () => host.models.describeOllama(model),
    Model: async () => (await host.models.current(model, 'always')).name,
    'Tool call': () => tryToolCall(host, services, signal, model),
  };
  for (const [title, test] of Object.entries(modelChecks)) {
    const result = await check(title, test);
    if (signal.aborted) return;
    yield result;
    if (result.problem) break;
  }
  const config = await host.reloadConfig();
  for (const problem of config.problems) yield { title: 'Config', problem };
  await host.servers.startAll((await host.models.profileFor(model))?.name);
  for (const server of host.servers.statuses()) {
    const [problem] = [...problemsOf(server), ...unmatchedTools(server, config)];
    const off = server.tools.filter(({ enabled }) => !enabled).length;
    const tools = `${server.tools.length} tools${off ? ` (${off} off)` : ''}`;
    const found = server.state.kind === 'ready' ? tools : server.enabled ? 'not started' : 'switched off';
    yield { title: `Server ${server.id}`, ...(problem ? { problem } : { found }) };
  }
}

/** Runs the real loop, with one harmless tool in place of the user's. */
async function tryToolCall(host: Host, services: ChatServices, signal: AbortSignal, model?: string): Promise<string> {
  const catalogue = new Catalogue({ tools: [TEST_TOOL], folders: [] }, [], host.servers);
  const setUp: ChatServices['setUp'] = async (request) => ({
    ...(await services.setUp({ ...request, purpose: 'answer' })),
    catalogue,
    instructions: {},
  });
  const turn = await new Chat({ ...services, setUp }, []).send(
    { text: 'What is the weather in Oslo?' },
    { model, signal, singleTurn: true },
  );
  if (turn.problem) fail(turn.problem.code, turn.problem.message, turn.problem.remedy, turn.problem);
  if (!turn.parts.some((part) => part.kind === 'call' && part.call.name === TEST_TOOL.name && part.state === 'ok')) {
    fail(
      'no-tool-call',
      `${turn.model} did not call the test tool.`,
      `Choose a model that can, such as ${host.models.suggest().name}.`,
    );
  }
  return `called a test tool and answered in ${((turn.ms ?? 0) / 1000).toFixed(1)} s`;
}
