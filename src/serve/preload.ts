import type { Models } from '../core/models.ts';
import { memoryForModels } from '../core/ollama/memory.ts';

export type PreloadState = 'waiting' | 'loading' | 'loaded' | 'skipped' | 'failed';

/** Loads models in turn, each only while it fits beside the earlier ones on its machine. */
export async function preload(
  models: Models,
  names: string[],
  onState: (name: string, state: PreloadState) => void,
  signal: AbortSignal,
): Promise<void> {
  for (const name of names) onState(name, 'waiting');
  const taken = new Map<string, Map<string, number>>();
  for (const name of names) {
    try {
      const { client, info } = await models.choose(name, 'never');
      const beside = taken.get(client.endpoint.url) ?? new Map<string, number>();
      const others = [...beside].reduce((sum, [other, bytes]) => sum + (other === info.name ? 0 : bytes), 0);
      if (info.cloud || (others > 0 && others + info.bytes > memoryForModels())) {
        onState(name, 'skipped');
        continue;
      }
      onState(name, 'loading');
      const { model } = await models.open(name, 'never', signal);
      await client.complete(model.request({ messages: [] }), signal);
      taken.set(client.endpoint.url, beside.set(info.name, (await model.residence())?.size ?? info.bytes));
      onState(name, 'loaded');
    } catch {
      if (signal.aborted) return;
      onState(name, 'failed');
    }
  }
}
