import type { StepStats } from '../../protocol/events.ts';
import type { JsonObject } from '../../protocol/tools.ts';
import type { OllamaClient } from './client.ts';
import type { OverflowError } from './errors.ts';
import type { ModelInfo } from './model-info.ts';
import { estimateTokens } from './tokens.ts';
import { plainFormat, type ToolFormat } from './tool-format.ts';
import type { ChatChunk, ChatRequest, LoadedModel } from './wire.ts';

export type Prompt = Pick<ChatRequest, 'messages' | 'tools' | 'format'>;
export type Thinking = 'auto' | 'on' | 'off';

// Ollama's own defaults suit prose. Its repeat penalty also punishes the copying that arguments and quotes consist of.
const SAMPLING = { temperature: 0.2, repeat_penalty: 1 };
const KEEP_ALIVE = '15m';
const MESSAGE_TOKENS = 5;
const IMAGE_TOKENS = 1000;
// What a native template says around the tools.
const TOOL_PREAMBLE_TOKENS = 120;

/** One model on one Ollama with fixed options, and what requests to it have taught so far. */
export class Model {
  format: ToolFormat;
  /** The window that Ollama really gives, which can be less than was asked for. */
  window: number;
  /** Real tokens for each estimated one. Within a chat it only rises, in steps, so that the prompt's layout stays put. */
  scale = 1;
  canThink: boolean;
  private cached = '';
  private refusedAbove = Infinity;

  constructor(
    readonly client: OllamaClient,
    readonly info: ModelInfo,
    private readonly options: JsonObject & { num_ctx: number },
    readonly thinking: Thinking,
  ) {
    this.window = options.num_ctx;
    this.canThink = info.thinking;
    this.format = info.tools ? { kind: 'native', templated: info.templatedTools } : plainFormat();
  }

  get callsOnly(): boolean {
    return this.format.kind === 'written' && this.format.callsOnly === true;
  }

  /** Every request is built here: one that differed in `num_ctx` or `shift` would reload the model. */
  request(prompt: Prompt, options: JsonObject = {}, think = this.thinking === 'on'): ChatRequest {
    const sampling = Object.entries(SAMPLING).filter(([name]) => !(name in this.info.presets));
    return {
      model: this.info.name,
      ...prompt,
      ...(this.canThink && { think: think || this.info.leastThinking }),
      options: { ...Object.fromEntries(sampling), ...this.options, ...options },
      keep_alive: KEEP_ALIVE,
      truncate: false,
      shift: false,
    };
  }

  /** Asks Ollama whether the model is loaded, and with what. */
  async residence(): Promise<LoadedModel | undefined> {
    const loaded = (await this.client.loaded()).find(({ name }) => name === this.info.name);
    if (!loaded) this.cached = '';
    return loaded;
  }

  /** An estimate, from what this prompt shares with the last one. */
  unreadTokens(prompt: Prompt): number {
    const text = flatten(prompt);
    let shared = 0;
    while (shared < text.length && text[shared] === this.cached[shared]) shared++;
    return Math.round(promptTokens(prompt) * this.scale * (1 - shared / text.length));
  }

  /** Learns from a finished request. */
  async record(prompt: Prompt, last: ChatChunk | undefined, output = ''): Promise<StepStats> {
    const { prompt_eval_count: real = 0, eval_count: outputTokens = 0, eval_duration: nanoseconds } = last ?? {};
    const estimated = promptTokens(prompt);
    const reusedShare = 1 - this.unreadTokens(prompt) / (estimated * this.scale);
    // A short prompt is mostly template, which says little about a long one.
    if (estimated > this.window / 8) this.raiseScale(real / estimated);
    const loaded = await this.residence();
    this.cached = flatten({ ...prompt, messages: [...prompt.messages, { role: 'assistant', content: output }] });
    this.window = Math.min(this.options.num_ctx, this.refusedAbove, loaded?.context_length || Infinity);
    return {
      promptTokens: real,
      reusedTokens: last?.prompt_eval_cached_count ?? Math.max(0, Math.round(real * reusedShare)),
      outputTokens,
      tokensPerSecond: nanoseconds ? (outputTokens * 1e9) / nanoseconds : 0,
      window: this.window,
      gpuShare: loaded?.size ? (loaded.size_vram ?? 0) / loaded.size : undefined,
    };
  }

  /** Makes sure that the next fitting of this prompt is smaller. */
  learnOverflow(prompt: Prompt, error: OverflowError): void {
    this.refusedAbove = error.window ?? this.refusedAbove;
    this.window = Math.min(this.window, this.refusedAbove);
    const atLeast = Math.max(error.promptTokens ?? 0, this.window * 1.05);
    this.raiseScale(atLeast / promptTokens(prompt));
  }

  forgetLimits(): void {
    this.scale = 1;
    this.refusedAbove = Infinity;
    this.window = this.options.num_ctx;
  }

  /** A cap on a reply, within the user's own. */
  atMost(tokens: number): JsonObject {
    const own = Number(this.options.num_predict);
    return { num_predict: own > 0 ? Math.min(own, tokens) : tokens };
  }

  private raiseScale(ratio: number): void {
    this.scale = Math.max(this.scale, Math.ceil(ratio * 10) / 10);
  }
}

export function promptTokens({ messages, tools }: Prompt): number {
  let tokens = tools ? estimateTokens(JSON.stringify(tools)) + TOOL_PREAMBLE_TOKENS : 0;
  for (const { content, thinking = '', tool_calls: calls, images = [] } of messages) {
    const text = content + thinking + (calls ? JSON.stringify(calls.map((call) => call.function)) : '');
    tokens += MESSAGE_TOKENS + estimateTokens(text) + images.length * IMAGE_TOKENS;
  }
  return tokens;
}

function flatten({ messages, tools }: Prompt): string {
  const [system, ...rest] = messages.map(({ content, tool_calls: calls }) => content + JSON.stringify(calls ?? ''));
  return [system, JSON.stringify(tools ?? ''), ...rest].join('\n');
}
