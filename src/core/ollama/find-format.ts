import path from 'node:path';
import { toProblem } from '../../protocol/problem.ts';
import { fingerprint } from '../config/fingerprint.ts';
import { readJsonFile, writePrivateJson } from '../config/private-file.ts';
import type { Model } from './model.ts';
import { probeTemplate } from './template-probe.ts';
import { printCalls, printTools, type ToolFormat, type WrittenFormat } from './tool-format.ts';
import type { Message, WireTool } from './wire.ts';

/** Raise it when the probe would find something else, so that cached findings lapse. */
const PROBE_VERSION = 2;

/** Finds out how to give tools to a model with a Go template, once for each model and Ollama version. */
export async function findFormat(model: Model, cacheFolder: string, signal: AbortSignal): Promise<ToolFormat> {
  const { client, info } = model;
  if (!info.templatedTools || !info.tools || info.cloud) return model.format;
  const version = await client.version().catch(() => '');
  const file = path.join(
    cacheFolder,
    'formats',
    `${fingerprint([info.name, info.digest, version, PROBE_VERSION])}.json`,
  );
  const known = await readJsonFile<ToolFormat>(file).catch(() => undefined);
  if (known) return known;

  const render = async (messages: Message[], tools?: WireTool[]): Promise<string> => {
    const request = model.request({ messages, tools }, { num_predict: 1 });
    const reply = await client.complete({ ...request, _debug_render_only: true }, signal);
    return reply._debug_info?.rendered_template ?? '';
  };
  let format: ToolFormat;
  try {
    // An Ollama from before 0.12 cannot render without answering.
    if (!(await render([{ role: 'user', content: 'Hello' }]))) return model.format;
    format = await probeTemplate(render);
  } catch (error) {
    if (toProblem(error).code !== 'template-broken') throw error;
    return model.format;
  }
  if (format.kind === 'written') format.callsOnly = await callsOnly(model, format, signal);
  // Without the cache the probe merely runs again.
  await writePrivateJson(file, format).catch(() => undefined);
  return format;
}

/** Some small models were taught to write calls, but never to read a result. Shows one a result that settles the question. */
async function callsOnly(model: Model, format: WrittenFormat, signal: AbortSignal): Promise<boolean> {
  const parameters = { type: 'object', properties: { city: { type: 'string' } }, required: ['city'] };
  const messages: Message[] = [
    {
      role: 'system',
      content: printTools(format, [{ name: 'get_weather', description: 'Get the weather.', parameters }]),
    },
    { role: 'user', content: 'How warm is it in Oslo?' },
    { role: 'assistant', content: printCalls(format, [{ name: 'get_weather', arguments: { city: 'Oslo' } }]) },
    { role: format.toolRole ? 'tool' : 'user', content: 'Sunny, 17 degrees.' },
  ];
  const reply = await model.client.complete(
    model.request({ messages }, { temperature: 0, num_predict: 40, stop: undefined }, false),
    signal,
  );
  const { content = '', thinking } = reply.message ?? {};
  // A model that says nothing, or is still thinking or talking when the tokens run out, gets the benefit of the doubt.
  const unclear = !content.trim() || thinking || reply.done_reason === 'length';
  return /"name"|<tool_/.test(content) || !(unclear || /17|seventeen|sunny/i.test(content));
}
