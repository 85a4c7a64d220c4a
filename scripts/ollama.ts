// A real Ollama with a real model, for `npm start`, the tests and the benchmarks.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseEndpoint } from '../src/core/ollama/address.ts';
import { OllamaClient } from '../src/core/ollama/client.ts';
import { ModelLibrary } from '../src/core/ollama/library.ts';
import { chooseModel, memoryForModels, suggestModel } from '../src/core/ollama/memory.ts';
import { importModel } from './ollama-import.ts';
import { TEST_MODEL } from './ollama-recipes.ts';

interface RunningOllama {
  url: string;
  model: string;
  stop(): Promise<void>;
}

const CACHE = path.resolve('.cache/ollama');
const INSTALL: Partial<Record<NodeJS.Platform, string>> = {
  darwin: 'brew install ollama',
  win32: 'winget install Ollama.Ollama',
};

/** `start` uses the user's own Ollama and models if there are any; `test` leaves them alone. */
export async function ensureOllama(purpose: 'start' | 'test'): Promise<RunningOllama> {
  const { PANNIER_TEST_OLLAMA: given, PANNIER_TEST_MODEL: model = TEST_MODEL, OLLAMA_HOST } = process.env;
  const nothingToStop = async (): Promise<void> => undefined;
  if (purpose === 'test' && given) return { url: given, model, stop: nothingToStop };
  const usual = new OllamaClient(parseEndpoint(OLLAMA_HOST));
  const { client, stop } =
    purpose === 'start' && (await answers(usual)) ? { client: usual, stop: nothingToStop } : await serve(purpose);
  try {
    return {
      url: client.endpoint.url,
      model: await (purpose === 'start' ? bestModel(client) : importModel(client, model)),
      stop,
    };
  } catch (error) {
    await stop();
    throw error;
  }
}

function answers(client: OllamaClient): Promise<boolean> {
  return client.version().then(Boolean, () => false);
}

async function serve(purpose: 'start' | 'test'): Promise<{ client: OllamaClient; stop(): Promise<void> }> {
  const program = spawnSync('ollama', ['--version']).error ? install() : 'ollama';
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const host = `127.0.0.1:${(probe.address() as AddressInfo).port}`;
  probe.close();
  // Flash attention halves the reading speed on a CPU.
  const apart = { HOME: CACHE, OLLAMA_MODELS: path.join(CACHE, 'models'), OLLAMA_FLASH_ATTENTION: '0' };
  const env = {
    ...process.env,
    OLLAMA_HOST: host,
    OLLAMA_NO_CLOUD: '1',
    ...((purpose === 'test' || program !== 'ollama') && apart),
  };
  const server = spawn(program, ['serve'], { env, stdio: 'ignore' });
  const exited = once(server, 'exit');
  process.once('exit', () => server.kill());
  const client = new OllamaClient(parseEndpoint(host));
  while (!(await answers(client))) {
    if (server.exitCode !== null) throw new Error(`Ollama did not start. To see why, run: ${program} serve`);
    await sleep(100);
  }
  return { client, stop: async () => void (server.kill() && (await exited)) };
}

function install(): string {
  const prefix = path.join(CACHE, 'program');
  const program = path.join(prefix, process.platform === 'win32' ? 'Library/bin/ollama.exe' : 'bin/ollama');
  if (existsSync(program)) return program;
  console.log('Installing Ollama from conda-forge into .cache/ (once)');
  const args = [
    'create',
    '--yes',
    '--prefix',
    prefix,
    '--override-channels',
    '--channel',
    'conda-forge',
    'ollama=*=cpu*',
  ];
  spawnSync('micromamba', args, { stdio: 'inherit' });
  if (existsSync(program)) return program;
  throw new Error(
    `Ollama is not installed. Get it with: ${INSTALL[process.platform] ?? 'curl -fsSL https://ollama.com/install.sh | sh'}`,
  );
}

async function bestModel(client: OllamaClient): Promise<string> {
  const installed = chooseModel(await new ModelLibrary().all(client), memoryForModels());
  if (installed?.tools) return installed.name;
  const { name, bytes } = suggestModel(memoryForModels());
  console.log(`Pulling ${name} (${(bytes / 1e9).toFixed(1)} GB, once)`);
  const show = (status: string, fraction = 0): void => {
    if (process.stdout.isTTY) process.stdout.write(`\r\x1b[K${status} ${Math.round(fraction * 100)}%`);
  };
  try {
    await client.pull(name, show, new AbortController().signal);
    return name;
  } catch {
    console.log(`\nOllama's library cannot be reached, so ${TEST_MODEL} from huggingface.co takes its place.`);
    return importModel(client, TEST_MODEL);
  }
}
