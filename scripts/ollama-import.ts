// Imports a model from Hugging Face into Ollama, for machines that cannot reach Ollama's library.
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createReadStream, createWriteStream } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import { request, type IncomingMessage } from 'node:http';
import { availableParallelism } from 'node:os';
import path from 'node:path';
import { Readable } from 'node:stream';
import { buffer, text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import type { OllamaClient } from '../src/core/ollama/client.ts';
import { RECIPES, type Recipe } from './ollama-recipes.ts';

const TOKENIZER_FILES = ['tokenizer.json', 'tokenizer_config.json', 'special_tokens_map.json'];
const HEAD_BYTES = 16_000_000;
const TENSOR_ALIGNMENT = 32;
const DOWNLOADS = path.resolve('.cache/ollama/downloads');

export async function importModel(client: OllamaClient, model: string): Promise<string> {
  if ((await client.installed()).some(({ name }) => name === model)) return model;
  const recipe = RECIPES[model];
  if (!recipe) throw new Error(`${model} is not installed. These can be imported: ${Object.keys(RECIPES).join(', ')}.`);
  const { repository, quantize } = recipe;
  const template = await recipe.template(read);
  await mkdir(DOWNLOADS, { recursive: true });
  const config = {
    ...(JSON.parse(await read(repository, 'config.json')) as object),
    architectures: ['LlamaForCausalLM'],
  };
  const files: Record<string, string> = { 'config.json': await upload(client, json(config)) };
  for (const name of [...TOKENIZER_FILES, ...recipe.weights])
    files[name] = await upload(client, await download(repository, name));
  console.log(`Converting ${model} to ${quantize}`);
  const converted = `${model}-converted`;
  await post(client, 'create', json({ model: converted, files, quantize }));
  const weights = /^FROM (.+)$/m.exec((await client.show(converted)).modelfile ?? '')?.[1] ?? '';
  const gguf = { 'model.gguf': await upload(client, withOwnNames(weights, recipe)) };
  // On a machine with two virtual cores Ollama would use one.
  const parameters = { stop: ['<|im_end|>'], ...(availableParallelism() === 2 && { num_thread: 2 }) };
  await post(client, 'create', json({ model, files: gguf, template, parameters }));
  await fetch(`${client.endpoint.url}/api/delete`, { method: 'DELETE', body: JSON.stringify({ model: converted }) });
  await rm(DOWNLOADS, { recursive: true });
  return model;
}

/** Renames in the GGUF header, in which a string follows its length. A longer key keeps the tensors aligned. */
async function* withOwnNames(gguf: string, { architecture, preTokenizer }: Recipe): AsyncIterable<Buffer> {
  const field = (value: string): string => `${String.fromCharCode(value.length)}${'\0'.repeat(7)}${value}`;
  const valueOf = (key: string): RegExp => new RegExp(`(?<=${key}\x08\0{3}).\0{7}[a-z-]+`, 's');
  const unused = 'tokenizer.ggml.add_eos_token';
  const head = (await buffer(createReadStream(gguf, { end: HEAD_BYTES - 1 }))).toString('latin1');
  const renamed = head
    .replace(valueOf('general.architecture'), field(architecture))
    .replace(valueOf('tokenizer.ggml.pre'), field(preTokenizer))
    .replace(/.\0{7}llama(\.[a-z_.]+)/gs, (_, key: string) => field(architecture + key));
  const padding = '_'.repeat((head.length - renamed.length) & (TENSOR_ALIGNMENT - 1));
  yield Buffer.from(renamed.replace(field(unused), field(unused + padding)), 'latin1');
  yield* createReadStream(gguf, { start: HEAD_BYTES });
}

function json(value: object): Readable {
  return Readable.from([JSON.stringify(value)]);
}

async function get(repository: string, name: string): Promise<Response> {
  const response = await fetch(`https://huggingface.co/${repository}/resolve/main/${name}`);
  if (!response.ok) throw new Error(`${name} of ${repository} could not be downloaded (HTTP ${response.status}).`);
  return response;
}

async function read(repository: string, name: string): Promise<string> {
  return (await get(repository, name)).text();
}

async function download(repository: string, name: string): Promise<Readable> {
  console.log(`Downloading ${repository}/${name}`);
  return Readable.fromWeb((await get(repository, name)).body as ReadableStream);
}

/** Returns the digest, which Ollama wants to know beforehand. */
async function upload(client: OllamaClient, source: AsyncIterable<Buffer>): Promise<string> {
  const file = path.join(DOWNLOADS, 'blob');
  const hash = createHash('sha256');
  let bytes = 0;
  const counted = Readable.from(source).on('data', (chunk: Buffer) => {
    hash.update(chunk);
    const before = Math.floor(bytes / 5e8);
    bytes += chunk.length;
    if (Math.floor(bytes / 5e8) > before) console.log(`  ${(bytes / 1e9).toFixed(1)} GB`);
  });
  await pipeline(counted, createWriteStream(file));
  const digest = `sha256:${hash.digest('hex')}`;
  await post(client, `blobs/${digest}`, createReadStream(file));
  return digest;
}

async function post(client: OllamaClient, route: string, body: Readable): Promise<void> {
  const outgoing = request(`${client.endpoint.url}/api/${route}`, { method: 'POST' });
  body.pipe(outgoing);
  const [incoming] = (await once(outgoing, 'response')) as [IncomingMessage];
  const error = /"error":.*/.exec(await text(incoming));
  outgoing.destroy();
  if (error) throw new Error(`Ollama could not import the model: ${error[0]}`);
}
