// Choices that depend on how much memory the machine has.
import { totalmem } from 'node:os';
import type { ModelInfo } from './model-info.ts';

const GIB = 2 ** 30;
const WINDOWS = [32_768, 16_384, 8192];
const SMALLEST_WINDOW = 4096;
const USUAL_WINDOW = 8192;
// The size of the GPU is unknown, so the cache stays small enough to sit beside a model that only just fits there.
const MOST_CACHE_BYTES = 2 * GIB;

const SMALLEST_SUGGESTION = { name: 'qwen3:0.6b', bytes: 0.52e9 };
const SUGGESTIONS = [
  { name: 'qwen3:8b', bytes: 5.2e9 },
  { name: 'qwen3:4b-instruct', bytes: 2.5e9 },
  { name: 'qwen3:1.7b', bytes: 1.4e9 },
];

/** What models may take while the editor and a browser keep running. */
export function memoryForModels(): number {
  return Math.min(totalmem(), process.constrainedMemory() || Infinity) / 2;
}

/** `loadedWith` is the window that the model is loaded with now: asking for any other would reload it. */
export function chooseWindow(info: ModelInfo, memory: number, loadedWith = 0): number {
  const room = Math.min(MOST_CACHE_BYTES, memory - info.bytes);
  const perToken = info.cacheBytesPerToken;
  const fitting = perToken ? (WINDOWS.find((size) => size * perToken <= room) ?? SMALLEST_WINDOW) : USUAL_WINDOW;
  const window = Number(info.presets.num_ctx) || (loadedWith >= USUAL_WINDOW ? loadedWith : fitting);
  return Math.min(window, info.maxWindow ?? window);
}

/** The largest local model that fits, among those with tools if there are any. */
export function chooseModel(models: ModelInfo[], memory: number): ModelInfo | undefined {
  const local = models.filter((model) => model.chat && !model.cloud);
  const able = local.some((model) => model.tools) ? local.filter((model) => model.tools) : local;
  const bySize = able.toSorted((a, b) => a.bytes - b.bytes);
  return bySize.findLast((model) => model.bytes <= memory) ?? bySize[0];
}

export function suggestModel(memory: number): { name: string; bytes: number } {
  return SUGGESTIONS.find(({ bytes }) => bytes + GIB <= memory) ?? SMALLEST_SUGGESTION;
}
