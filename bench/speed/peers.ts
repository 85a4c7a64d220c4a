// Pannier beside the peers, on the notes question.
import { cpSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { OllamaClient } from '../../src/core/ollama/client.ts';
import { scratch, until } from '../../test/support/scratch.ts';
import type { ChatRequest } from '../../src/core/ollama/wire.ts';
import { startScriptedOllama } from '../../test/support/scripted-ollama.ts';
import { FILES } from '../eval/tune-tasks.ts';
import { plainTools, runPlainLoop } from '../plain-loop.ts';
import { listingServer, makeHost, NOTES_QUESTION, npmServer, type Servers } from '../rig.ts';
import { countTokens } from '../tokens.ts';
import { HOSTS, realServers, type Launch } from './hosts.ts';
import { render, startRecorder, WINDOW, type Exchange } from './recorder.ts';

export interface Bench {
  url: string;
  model: string;
  catalogs: Record<string, unknown[]>;
}

export interface Start {
  tokens: number;
  seconds?: number;
}

export interface Answer {
  /** From the first request to the first token, and to the end of the answer or else of the second reply. */
  firstToken: number;
  seconds: number;
  answered: boolean;
  megabytes?: number;
}

export const PLAIN = 'Plain loop';
const PATIENCE_MS = 600_000;

export function workspaceWith({ catalogs }: Bench, tools: number): { folder: string; servers: Servers } {
  const folder = scratch({ 'notes.txt': FILES['notes.txt'] ?? '' });
  const others = Object.entries(tools > 14 ? catalogs : {}).map(([name, listed]) => [name, listingServer(listed)]);
  return {
    folder,
    servers: tools ? { ...Object.fromEntries(others), filesystem: npmServer('filesystem', folder) } : {},
  };
}

let probed: string | undefined;

/** A new home in which Pannier has had its one look at the model's template, as after any first question. */
async function probedHome({ url, model }: Bench): Promise<string> {
  if (!probed) {
    const host = makeHost(scratch(), {}, { ollamaUrl: url, model }, (probed = scratch()));
    await host.models.open(undefined, 'never', AbortSignal.timeout(PATIENCE_MS));
  }
  const home = scratch();
  cpSync(probed, path.join(home, 'cache'), { recursive: true });
  return home;
}

/** The size of the first request, and the median time to it of three starts after one that fills the caches. */
export async function measureStart(bench: Bench, name: string, tools: number): Promise<Start> {
  const { folder, servers: listed } = workspaceWith(bench, tools);
  const servers = tools > 14 ? realServers(folder) : listed;
  const launchHost = HOSTS[name];
  if (!launchHost) {
    const host = makeHost(folder, servers, {});
    const request = {
      model: bench.model,
      messages: [{ role: 'user' as const, content: NOTES_QUESTION }],
      tools: await plainTools(host),
    };
    await host.dispose();
    return { tokens: countTokens(await render(bench.url, request)) };
  }
  const recorder = await startRecorder(bench.url);
  recorder.holding = true;
  const launch: Launch = { url: recorder.url, model: bench.model, folder, servers, home: await probedHome(bench) };
  const times: number[] = [];
  let first: Exchange | undefined;
  for (let run = 0; run < (tools > 14 ? 4 : 1); run++) {
    const started = performance.now();
    const running = launchHost(launch);
    first = await until(() => recorder.exchanges.pop(), 120_000);
    times.push((first.arrived - started) / 1000);
    await sleep(300);
    running.stop();
    await sleep(1200);
  }
  recorder.close();
  return {
    tokens: first ? countTokens(await render(bench.url, first.body)) : NaN,
    seconds: times.slice(1).sort((a, b) => a - b)[1],
  };
}

/** Pannier's first request to a model with native tools, which also gets `find_tools` and the servers' overview. */
export async function measureFullRequest(bench: Bench, tools: number): Promise<number> {
  const { folder, servers } = workspaceWith(bench, tools);
  const ollama = await startScriptedOllama(['Fine.']);
  const host = makeHost(folder, servers, { ollamaUrl: ollama.url });
  await host.newChat([]).send({ text: NOTES_QUESTION });
  await Promise.all([host.dispose(), ollama.close()]);
  const request = { ...(ollama.requests[0] as ChatRequest), model: bench.model };
  const system = request.messages[0]?.content ?? '';
  const prompt = await render(bench.url, request);
  return countTokens(prompt.includes(system) ? prompt : system + prompt);
}

/**
 * The model is loaded and its cache is empty. A host that has not answered by its second reply is stopped there,
 * which is the earliest that it could have.
 */
export async function measureAnswer(bench: Bench, name: string, tools: number): Promise<Answer> {
  const { folder, servers } = workspaceWith(bench, tools);
  const recorder = await startRecorder(bench.url);
  const { exchanges } = recorder;
  const launchHost = HOSTS[name];
  let megabytes: number | undefined;
  if (launchHost) {
    const launch: Launch = { url: recorder.url, model: bench.model, folder, servers, home: await probedHome(bench) };
    recorder.holding = true;
    const priming = launchHost(launch);
    const { body } = await until(() => exchanges.pop(), 120_000);
    await sleep(500);
    priming.stop();
    await emptyCache(bench, body.options?.num_ctx, body.shift);
    recorder.holding = false;
    const running = launchHost(launch);
    await until(() => running.ended() || (name !== 'Pannier' && exchanges[1]?.ended), PATIENCE_MS);
    megabytes = running.peakMegabytes();
    running.stop();
  } else {
    const host = makeHost(folder, servers, { ollamaUrl: recorder.url, model: bench.model, window: WINDOW });
    await host.models.open(undefined, 'never', AbortSignal.timeout(PATIENCE_MS));
    await emptyCache(bench, WINDOW, false);
    exchanges.length = 0;
    await runPlainLoop(host, NOTES_QUESTION, { steps: 2 });
    await host.dispose();
  }
  recorder.close();
  const [first] = exchanges;
  const last = name === 'Pannier' ? exchanges.at(-1) : (exchanges[1] ?? first);
  const since = (time = NaN): number => (time - (first?.arrived ?? NaN)) / 1000;
  const answered = !last?.reply.includes('"tool_calls"') && /Ghent|Bruges/.test(textOf(last?.reply ?? ''));
  return { firstToken: since(first?.firstByte), seconds: since(last?.ended), answered, megabytes };
}

/** Loads the model as the host will ask for it, so that no host pays for a reload. */
export async function emptyCache({ url, model }: Bench, window: unknown, shift?: boolean): Promise<void> {
  const client = new OllamaClient({ url, headers: {} });
  await client.unload(model);
  const options = { num_predict: 1, ...(window ? { num_ctx: window } : {}) };
  await client.complete(
    { model, messages: [{ role: 'user', content: '.' }], options, shift },
    AbortSignal.timeout(PATIENCE_MS),
  );
}

export function textOf(reply: string): string {
  return [...reply.matchAll(/"content":("(?:[^"\\]|\\.)*")/g)]
    .map(([, quoted = '""']) => JSON.parse(quoted) as string)
    .join('');
}
