// Imports SmolLM2 (Hugging Face, Apache-2.0) into Ollama, for machines that cannot reach Ollama's library.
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

export const TEST_MODEL = 'smollm2:1.7b';

const REPOSITORIES: Record<string, string> = {
  [TEST_MODEL]: 'HuggingFaceTB/SmolLM2-1.7B-Instruct',
  'smollm2:360m': 'HuggingFaceTB/SmolLM2-360M-Instruct',
};
const FILES = [
  'config.json',
  'tokenizer.json',
  'tokenizer_config.json',
  'special_tokens_map.json',
  'model.safetensors',
];
const HEAD_BYTES = 8_000_000;
const DOWNLOADS = path.resolve('.cache/ollama/downloads');

export async function importModel(client: OllamaClient, model: string): Promise<string> {
  if ((await client.installed()).some(({ name }) => name === model)) return model;
  const repository = REPOSITORIES[model];
  if (!repository)
    throw new Error(`${model} is not installed. These can be imported: ${Object.keys(REPOSITORIES).join(', ')}.`);
  await mkdir(DOWNLOADS, { recursive: true });
  const files: Record<string, string> = {};
  for (const name of FILES) files[name] = await upload(client, await download(repository, name));
  console.log(`Converting ${model} to Q8_0`);
  const converted = `${model}-converted`;
  await post(client, 'create', json({ model: converted, files, quantize: 'q8_0' }));
  const weights = /^FROM (.+)$/m.exec((await client.show(converted)).modelfile ?? '')?.[1] ?? '';
  const gguf = { 'model.gguf': await upload(client, withOwnTokenizer(weights)) };
  // On a machine with two virtual cores Ollama would use one.
  const parameters = { stop: ['<|im_end|>'], ...(availableParallelism() === 2 && { num_thread: 2 }) };
  await post(client, 'create', json({ model, files: gguf, template: await template(), parameters }));
  await fetch(`${client.endpoint.url}/api/delete`, { method: 'DELETE', body: JSON.stringify({ model: converted }) });
  await rm(DOWNLOADS, { recursive: true });
  return model;
}

/**
 * Ollama's converter does not know how this model splits text, and its default splits JSON as the model never saw it.
 * The right name is a byte shorter, so an unused key gets a byte longer and the tensors stay where they are.
 */
async function* withOwnTokenizer(gguf: string): AsyncIterable<Buffer> {
  const field = (value: string): string => `${String.fromCharCode(value.length)}${'\0'.repeat(7)}${value}`;
  const unused = 'tokenizer.ggml.add_unknown_token';
  const head = (await buffer(createReadStream(gguf, { end: HEAD_BYTES - 1 }))).toString('latin1');
  const patched = head.replace(field('default'), field('smollm')).replace(field(unused), field(`${unused}_`));
  yield Buffer.from(patched.length === head.length ? patched : head, 'latin1');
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

/** ChatML, with the tool prompt that the model's card gives. As in Ollama's library, it replaces the system message. */
async function template(): Promise<string> {
  const card = await (await get(REPOSITORIES[TEST_MODEL] ?? '', 'README.md')).text();
  const toolPrompt = /system_prompt = Template\("""([^]+?)"""\)/.exec(card)?.[1]?.replace(/ +$/gm, '');
  if (!toolPrompt) throw new Error("The model's card no longer gives its tool prompt.");
  const call = '{{ if $k }}, {{ end }}{"name": "{{ $c.Function.Name }}", "arguments": {{ $c.Function.Arguments }}}';
  return [
    `{{ if .Tools }}<|im_start|>system\n${toolPrompt.replace('{{ tools }}', '{{ .Tools }}')}<|im_end|>\n`,
    '{{ else if .System }}<|im_start|>system\n{{ .System }}<|im_end|>\n{{ end }}',
    '{{ range $i, $_ := .Messages }}{{ $last := eq (len (slice $.Messages $i)) 1 }}',
    '{{ if eq .Role "user" }}<|im_start|>user\n{{ .Content }}<|im_end|>\n',
    '{{ else if eq .Role "tool" }}<|im_start|>user\n<tool_response>\n{{ .Content }}\n</tool_response><|im_end|>\n',
    '{{ else if eq .Role "assistant" }}<|im_start|>assistant\n{{ if .Content }}{{ .Content }}',
    `{{ else if .ToolCalls }}<tool_call>[{{ range $k, $c := .ToolCalls }}${call}{{ end }}]</tool_call>{{ end }}`,
    '{{ if not $last }}<|im_end|>\n{{ end }}{{ end }}',
    '{{ if and $last (ne .Role "assistant") }}<|im_start|>assistant\n{{ end }}{{ end }}',
  ].join('');
}
