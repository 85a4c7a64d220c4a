import { fail, toProblem } from '../protocol/problem.ts';
import type { ModelSummary } from '../protocol/status.ts';
import { fingerprint } from './config/fingerprint.ts';
import type { Config, Profile } from './config/types.ts';
import { Endpoints, type Asking, type EndpointOptions } from './endpoints.ts';
import { isThisMachine } from './ollama/address.ts';
import type { OllamaClient } from './ollama/client.ts';
import { findFormat } from './ollama/find-format.ts';
import { chooseModel, chooseWindow, memoryForModels, suggestModel } from './ollama/memory.ts';
import { ModelLibrary } from './ollama/library.ts';
import type { ModelInfo } from './ollama/model-info.ts';
import { Model } from './ollama/model.ts';
import type { LoadedModel } from './ollama/wire.ts';
import type { Embedding } from './tools/catalogue.ts';

interface ModelsOptions extends EndpointOptions {
  config(): Promise<Config>;
  cacheFolder: string;
}

interface Choice {
  client: OllamaClient;
  info: ModelInfo;
  profile?: Profile;
}

const MOST_EMBEDDER_BYTES = 700e6;

/** The models and profiles that the user can choose from. */
export class Models {
  private readonly endpoints: Endpoints;
  private readonly library = new ModelLibrary();
  private readonly opened = new Map<string, Model>();
  private readonly probed = new WeakSet<Model>();

  constructor(private readonly options: ModelsOptions) {
    this.endpoints = new Endpoints(options);
  }

  /** Profiles first. A profile whose Ollama is away or not yet approved is listed with what its config says. */
  async list(): Promise<ModelSummary[]> {
    const { profiles } = await this.options.config();
    const named = profiles.map(async (profile): Promise<ModelSummary> => {
      const unknown = { tools: false, vision: false, thinking: false, loaded: false, cloud: false };
      const { name, model: profileOf, description } = profile;
      return this.current(name, 'never').catch(() => ({ name, profileOf, description, ...unknown }));
    });
    const installed = async (): Promise<ModelSummary[]> => {
      const client = await this.endpoints.client(undefined, 'once');
      const infos = (await this.library.all(client)).filter(
        ({ name, chat }) => chat && !profiles.some((profile) => profile.name === name),
      );
      const loaded = await client.loaded();
      return infos.map((info) => summarise({ info }, loaded));
    };
    const rest = await installed().catch((error: unknown) => (profiles.length ? [] : Promise.reject(error as Error)));
    return [...(await Promise.all(named)), ...rest];
  }

  async current(name?: string, asking: Asking = 'once'): Promise<ModelSummary> {
    const choice = await this.choose(name, asking);
    return summarise(choice, await choice.client.loaded());
  }

  async describeOllama(name?: string): Promise<string> {
    const client = await this.endpoints.client(await this.profileFor(name), 'always');
    return `version ${await client.version()} at ${client.endpoint.url}`;
  }

  suggest(): { name: string; bytes: number } {
    return suggestModel(memoryForModels());
  }

  async pull(
    name: string,
    onProgress: (status: string, fraction?: number) => void,
    signal: AbortSignal,
  ): Promise<void> {
    const client = await this.endpoints.client(undefined, 'always');
    await client.pull(name, onProgress, signal).catch((error: unknown) => {
      signal.throwIfAborted();
      const { code, detail } = toProblem(error);
      if (code === 'ollama-unreachable') throw error;
      fail(
        'pull-failed',
        `Ollama could not download ${name}.`,
        'Check its name, your network and the free disk space.',
        { detail },
      );
    });
  }

  async setHeaders(headers: Record<string, string>): Promise<void> {
    await this.endpoints.setHeaders(await this.profileFor(undefined), headers);
  }

  /** The model, ready for requests. With `asking` at `never` a cloud model is refused, since nobody has pressed Send. */
  async open(
    name: string | undefined,
    asking: Asking,
    signal: AbortSignal,
    onLoading?: (name: string) => void,
  ): Promise<{ model: Model; profile?: Profile }> {
    const { client, info, profile } = await this.choose(name, asking);
    if (info.cloud) await this.endpoints.requireCloudConsent(info.name, profile, asking);
    const { temperature, window, thinking = 'auto', options: given } = this.options.settings();
    const options = {
      ...profile?.options,
      ...given,
      ...(temperature !== undefined && { temperature }),
      ...(window && { num_ctx: window }),
    };
    const key = fingerprint([client.endpoint, info.name, info.digest, options, thinking]);
    const loaded = (await client.loaded()).find((other) => other.name === info.name);
    let model = this.opened.get(key);
    if (!model) {
      const memory = isThisMachine(client.endpoint.url) ? memoryForModels() : Infinity;
      const asked = Number(options.num_ctx) || chooseWindow(info, memory, loaded?.context_length);
      model = new Model(client, info, { ...options, num_ctx: Math.min(asked, info.maxWindow ?? asked) }, thinking);
      this.opened.set(key, model);
    }
    if (!this.probed.has(model)) {
      if (!loaded && info.templatedTools) onLoading?.(info.name);
      model.format = await findFormat(model, this.options.cacheFolder, signal);
      this.probed.add(model);
    }
    return { model, profile };
  }

  /** A small local embedding model, if one is installed and fits beside the chat model. */
  async embedding({ client, info }: Model): Promise<Embedding> {
    const room = Math.min(MOST_EMBEDDER_BYTES, memoryForModels() - info.bytes);
    const fitting = (await this.library.all(client, room)).filter(
      ({ embedding, chat, cloud }) => embedding && !chat && !cloud,
    );
    const model = fitting.toSorted((a, b) => a.bytes - b.bytes)[0]?.name;
    return model
      ? { model, embed: (texts, signal) => client.embed(model, texts, signal), cacheFolder: this.options.cacheFolder }
      : undefined;
  }

  async profileFor(name: string | undefined): Promise<Profile | undefined> {
    const { profiles, defaultProfile } = await this.options.config();
    const wanted = this.wanted(name) ?? defaultProfile;
    // A default profile that is named after its model is an `llmProvider`, whose address and options go with any model.
    const provider = profiles.find((profile) => profile.name === defaultProfile && profile.name === profile.model);
    const named = profiles.find((profile) => profile.name === wanted);
    const profile = named ?? (provider && wanted ? { ...provider, name: wanted, model: wanted } : undefined);
    // Trust in the file holds at an address of the user's own. The reverse does not: they never saw the file's.
    const written = profile?.writtenFingerprint;
    return written && this.options.trust.has(written) ? { ...profile, fingerprint: written } : profile;
  }

  /** Finds the model without loading it. */
  async choose(name: string | undefined, asking: Asking): Promise<Choice> {
    const profile = await this.profileFor(name);
    const client = await this.endpoints.client(profile, asking);
    const wanted = profile?.model ?? this.wanted(name);
    const info = wanted
      ? await this.library.find(client, wanted)
      : chooseModel(await this.library.all(client), memoryForModels());
    if (!info)
      fail('no-model', 'Ollama has no local chat model yet.', `Get one with "ollama pull ${this.suggest().name}".`);
    return { client, info, profile };
  }

  private wanted(name: string | undefined): string | undefined {
    return (name || this.options.settings().model)?.trim().replace(/^ollama[/:]/, '') || undefined;
  }
}

function summarise({ info, profile }: Omit<Choice, 'client'>, inMemory: LoadedModel[]): ModelSummary {
  const { bytes, parameters, tools, vision, thinking, cloud } = info;
  const loaded = inMemory.some(({ name }) => name === info.name);
  const named = profile
    ? { name: profile.name, profileOf: info.name, description: profile.description }
    : { name: info.name };
  return { ...named, bytes, parameters, tools, vision, thinking, cloud, loaded };
}
