import { Ollama, type ChatRequest as PackageRequest } from 'ollama/browser';
import { fail } from '../../protocol/problem.ts';
import type { Endpoint } from './address.ts';
import { explainFailure } from './errors.ts';
import { fetchFor } from './fetch.ts';
import type { ChatChunk, ChatRequest, InstalledModel, LoadedModel, ShownModel } from './wire.ts';

const LOOKUP_TIMEOUT_MS = 20_000;

/** Every failure is a `ProblemError`, or the reason of the signal. */
export class OllamaClient {
  constructor(readonly endpoint: Endpoint) {}

  async installed(): Promise<InstalledModel[]> {
    return (await this.lookUp((api) => api.list())).models ?? [];
  }

  async loaded(): Promise<LoadedModel[]> {
    // Only advisory, and some proxies do not pass it on.
    return (await this.lookUp((api) => api.ps()).catch(() => undefined))?.models ?? [];
  }

  async show(model: string): Promise<ShownModel> {
    return (await this.lookUp((api) => api.show({ model }))) as unknown as ShownModel;
  }

  async version(): Promise<string> {
    return (await this.lookUp((api) => api.version())).version;
  }

  async unload(model: string): Promise<void> {
    await this.lookUp((api) => api.chat({ model, messages: [], keep_alive: 0 }));
  }

  async embed(model: string, input: string[], signal: AbortSignal): Promise<number[][]> {
    return (await this.run(signal, (api) => api.embed({ model, input }))).embeddings;
  }

  complete(request: ChatRequest, signal: AbortSignal): Promise<ChatChunk> {
    return this.run(signal, (api) => api.chat({ ...(request as PackageRequest), stream: false })) as Promise<ChatChunk>;
  }

  /** `onChunk` ends the stream early by returning true. */
  stream(request: ChatRequest, signal: AbortSignal, onChunk: (chunk: ChatChunk) => boolean): Promise<void> {
    return this.run(signal, async (api) => {
      for await (const chunk of await api.chat({ ...(request as PackageRequest), stream: true })) {
        if (onChunk(chunk as ChatChunk)) break;
      }
    });
  }

  pull(model: string, onProgress: (status: string, fraction?: number) => void, signal: AbortSignal): Promise<void> {
    return this.run(signal, async (api) => {
      for await (const { status, completed, total } of await api.pull({ model, stream: true })) {
        onProgress(status, total ? (completed ?? 0) / total : undefined);
      }
    });
  }

  private async lookUp<T>(work: (api: Ollama) => Promise<T>): Promise<T> {
    const timeout = AbortSignal.timeout(LOOKUP_TIMEOUT_MS);
    return this.run(timeout, work).catch((error: unknown) => {
      if (!timeout.aborted) throw error;
      fail('ollama-unreachable', `Ollama at ${this.endpoint.url} does not answer.`, 'Restart it and try again.');
    });
  }

  private async run<T>(signal: AbortSignal, work: (api: Ollama) => Promise<T>): Promise<T> {
    const { url, headers } = this.endpoint;
    // Leaving a stream does not close its connection, and Ollama would go on writing.
    const finished = new AbortController();
    const fetch = fetchFor(url, AbortSignal.any([signal, finished.signal]));
    try {
      // The browser entry, because the Node one would send any local file that an image string names.
      return await work(new Ollama({ host: url, headers, fetch }));
    } catch (error) {
      signal.throwIfAborted();
      throw explainFailure(error);
    } finally {
      finished.abort();
    }
  }
}
