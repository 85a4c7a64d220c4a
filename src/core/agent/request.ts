import { setTimeout as sleep } from 'node:timers/promises';
import { toProblem } from '../../protocol/problem.ts';
import { OverflowError } from '../ollama/errors.ts';
import { plainFormat } from '../ollama/tool-format.ts';
import type { TurnContext } from './context.ts';
import { generate, type Draft, type Generation } from './generate.ts';

const MOST_RETRIES: Record<string, number> = {
  'window-full': 4,
  'ollama-busy': 2,
  'ollama-cut-off': 1,
  'model-hung': 1,
  'tools-unsupported': 1,
  'thinking-unsupported': 1,
};
const BUSY_PAUSE_MS = 500;

/** Generates, and after each of Ollama's faults that has a cure applies it and makes the request again. */
export async function request(context: TurnContext, make: () => Generation): Promise<Draft> {
  const { model, signal } = context;
  const failures = new Map<string, number>();
  for (;;) {
    const generation = make();
    try {
      return await generate(context, generation);
    } catch (error) {
      signal.throwIfAborted();
      const { code } = toProblem(error);
      const count = (failures.get(code) ?? 0) + 1;
      failures.set(code, count);
      if (code === 'model-hung' || (code === 'call-unreadable' && (await hangsAfterParseError(context)))) {
        await model.client.unload(model.info.name).catch(() => undefined);
      }
      // The error does not say which tool was meant, so the model has to write the call again.
      if (code === 'call-unreadable') return { text: '', thinking: '', calls: [], broken: 'malformed' };
      if (count > (MOST_RETRIES[code] ?? 0)) throw error;
      if (error instanceof OverflowError) model.learnOverflow(generation.prompt, error);
      if (code === 'tools-unsupported') model.format = plainFormat();
      if (code === 'thinking-unsupported') model.canThink = false;
      if (code === 'ollama-busy') await sleep(BUSY_PAUSE_MS * count, undefined, { signal });
      context.emit({ type: 'reply-discarded' });
    }
  }
}

async function hangsAfterParseError({ model }: TurnContext): Promise<boolean> {
  const version = await model.client.version().catch(() => '');
  return version.localeCompare('0.32.15', 'en', { numeric: true }) < 0;
}
