import path from 'node:path';
import type { SendOptions } from '../../src/core/chat/chat.ts';
import { Host, type HostOptions } from '../../src/core/host.ts';
import type { Settings } from '../../src/core/settings.ts';
import type { ChatEvent } from '../../src/protocol/events.ts';
import { answerOf, type Turn } from '../../src/protocol/transcript.ts';
import { scratch } from './scratch.ts';
import { startScriptedOllama, type Reply, type ScriptedModel } from './scripted-ollama.ts';

const open: (() => Promise<void>)[] = [];

export async function closeHosts() {
  for (const close of open.splice(0)) await close();
}

interface Rig {
  files?: Record<string, string>;
  servers?: object;
  models?: ScriptedModel[];
  version?: string;
  settings?: Settings;
  options?: Partial<HostOptions>;
}

/** A host on a scratch workspace and a scripted Ollama, with one chat. */
export async function scriptedHost(script: Reply[] | ((request: any) => Reply), rig: Rig = {}) {
  const ollama = await startScriptedOllama(script, rig);
  const folder = scratch({ 'a.txt': 'alpha', ...rig.files });
  const config = path.join(scratch({ 'mcp.json': JSON.stringify({ mcpServers: rig.servers ?? {} }) }), 'mcp.json');
  const settings: Settings = { ollamaUrl: ollama.url, ...rig.settings };
  const log: string[] = [];
  const options: HostOptions = {
    folders: [folder],
    sources: () => ({ folders: [folder], explicitFiles: [config] }),
    settings: () => settings,
    prompts: {},
    log: (_, line) => log.push(line),
    home: { data: scratch(), cache: scratch() },
    ...rig.options,
  };
  const another = () => {
    const host = new Host(options);
    open.push(() => host.dispose());
    return host;
  };
  const host = another();
  open.push(ollama.close);
  const chat = host.newChat();
  const events: ChatEvent[] = [];
  chat.subscribe((event) => events.push(event));
  const ask = async (text: string, more: SendOptions = {}) => digest(await chat.send({ text }, more));
  const streamed = () => events.map((event) => (event.type === 'text-delta' ? event.text : '')).join('');
  return { host, another, chat, ollama, folder, config, settings, log, events, ask, streamed };
}

export function digest(turn: Turn) {
  const calls = turn.parts.filter((part) => part.kind === 'call');
  return {
    ...turn,
    answer: answerOf(turn),
    calls,
    states: calls.map(({ call, state }) => `${call.name} ${state}`),
    notices: turn.parts.flatMap((part) => (part.kind === 'notice' ? part.problem.code : [])),
  };
}

export const calling = (name: string, args: unknown = {}) => ({ calls: [{ name, arguments: args }] });
export const toolNames = (request: any): string[] => request.tools?.map((tool: any) => tool.function.name) ?? [];
export const allow: SendOptions = { approve: async () => 'once' };
/** A call as a model writes it under a grammar, and the names that such a request allows. */
export const constrained = (name: string, args = {}) => JSON.stringify({ name, arguments: args });
export const choices = (request: any) =>
  request.format.anyOf.map(({ properties }) => properties.name?.enum[0] ?? 'answer');
