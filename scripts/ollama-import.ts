// Imports SmolLM2 (Hugging Face, Apache-2.0) into Ollama, for machines that cannot reach Ollama's library.
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createReadStream, createWriteStream } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import { request, type IncomingMessage } from 'node:http';
import { availableParallelism } from 'node:os';
import path from 'node:path';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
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
const DOWNLOADS = path.resolve('.cache/ollama/downloads');

export async function importModel(client: OllamaClient, model: string): Promise<string> {
  if ((await client.installed()).some(({ name }) => name === model)) return model;
  const repository = REPOSITORIES[model];
  if (!repository)
    throw new Error(`${model} is not installed. These can be imported: ${Object.keys(REPOSITORIES).join(', ')}.`);
  await mkdir(DOWNLOADS, { recursive: true });
  const files: Record<string, string> = {};
  for (const name of FILES) {
    const file = path.join(DOWNLOADS, name);
    files[name] = await download(repository, name, file);
    await post(client, `blobs/${files[name]}`, createReadStream(file));
  }
  await rm(DOWNLOADS, { recursive: true });
  console.log(`Converting ${model} to Q8_0`);
  // On a machine with two virtual cores Ollama would use one.
  const parameters = { stop: ['<|im_end|>'], ...(availableParallelism() === 2 && { num_thread: 2 }) };
  const created = { model, files, quantize: 'q8_0', template: await template(), parameters, stream: true };
  await post(client, 'create', Readable.from([JSON.stringify(created)]));
  return model;
}

async function get(repository: string, name: string): Promise<Response> {
  const response = await fetch(`https://huggingface.co/${repository}/resolve/main/${name}`);
  if (!response.ok) throw new Error(`${name} of ${repository} could not be downloaded (HTTP ${response.status}).`);
  return response;
}

/** Returns the file's digest. */
async function download(repository: string, name: string, file: string): Promise<string> {
  const hash = createHash('sha256');
  let bytes = 0;
  const body = Readable.fromWeb((await get(repository, name)).body as ReadableStream).on('data', (chunk: Buffer) => {
    hash.update(chunk);
    if (Math.floor(bytes / 5e8) < Math.floor((bytes += chunk.length) / 5e8))
      console.log(`${repository}: ${(bytes / 1e9).toFixed(1)} GB`);
  });
  await pipeline(body, createWriteStream(file));
  return `sha256:${hash.digest('hex')}`;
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
