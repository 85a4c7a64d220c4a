import type { InstalledModel, ShownModel } from './wire.ts';

/** What Ollama says of a model. Nothing here is guessed from its name. */
export interface ModelInfo {
  name: string;
  digest: string;
  bytes: number;
  parameters?: string;
  chat: boolean;
  tools: boolean;
  vision: boolean;
  thinking: boolean;
  embedding: boolean;
  cloud: boolean;
  /** The least thinking that it accepts: some models take only levels. */
  leastThinking: string | false;
  /** A Go template prints its tools and Ollama's generic parser reads its calls, rather than code made for it. */
  templatedTools: boolean;
  system: string;
  /** The Modelfile's PARAMETER lines. */
  presets: Record<string, string>;
  maxWindow?: number;
  cacheBytesPerToken?: number;
}

/** Ollama itself routes by this suffix. */
export function isCloudModel({ name, remote_host }: InstalledModel): boolean {
  return Boolean(remote_host) || /[:-]cloud$/i.test(name);
}

/** Under four billion parameters, which Ollama gives as "596M" or "3.1B". */
export function isSmall({ parameters = '' }: ModelInfo): boolean {
  return /^(?:[\d.]+M|[0-3](?:\.\d+)?B)$/.test(parameters);
}

export function readModelInfo(installed: InstalledModel, shown: ShownModel): ModelInfo {
  const facts = shown.model_info ?? {};
  const architecture = String(facts['general.architecture']);
  const fact = (key: string): unknown => facts[`${architecture}.${key}`];
  const can = (capability: string): boolean => (shown.capabilities ?? ['completion', 'tools']).includes(capability);
  const levels = shown.thinking?.values ?? (/^gpt-?oss$/.test(architecture) ? ['low'] : []);
  const presets = [...(shown.parameters ?? '').matchAll(/^(\w+)\s+(.+)$/gm)].map(([, key, value]) => [key, value]);
  return {
    name: installed.name,
    digest: installed.digest ?? '',
    bytes: installed.size ?? 0,
    parameters: installed.details?.parameter_size,
    chat: can('completion'),
    tools: can('tools'),
    vision: can('vision'),
    thinking: can('thinking'),
    embedding: can('embedding'),
    cloud: isCloudModel(installed) || Boolean(shown.remote_host),
    leastThinking: !levels.includes(false) && (levels.find((level) => typeof level === 'string') ?? false),
    templatedTools: /\.Tools\b/.test(shown.template ?? '') && !/^(RENDERER|PARSER) /m.test(shown.modelfile ?? ''),
    system: shown.system ?? '',
    presets: Object.fromEntries(presets) as Record<string, string>,
    maxWindow: Number(fact('context_length')) || undefined,
    cacheBytesPerToken: cacheBytesPerToken(fact),
  };
}

function cacheBytesPerToken(fact: (key: string) => unknown): number | undefined {
  const perLayer = fact('attention.head_count_kv') ?? fact('attention.head_count');
  const heads = Array.isArray(perLayer)
    ? perLayer.reduce((sum: number, count) => sum + Number(count), 0)
    : Number(perLayer) * Number(fact('block_count'));
  const headSize =
    fact('attention.key_length') ?? Number(fact('embedding_length')) / Number(fact('attention.head_count'));
  // A key and a value, of two bytes each.
  return heads * Number(headSize) * 4 || undefined;
}
