import { describeAddress } from '../core/config/describe.ts';
import type { Config } from '../core/config/types.ts';
import type { Host } from '../core/host.ts';
import { fail, toProblem, type Problem } from '../protocol/problem.ts';
import type { ModelSummary, ServerStatus } from '../protocol/status.ts';
import { preload, type PreloadState } from './preload.ts';

interface ModelInfo extends Partial<ModelSummary> {
  name: string;
  /** The Ollama model behind the name. */
  model: string;
  default: boolean;
  available: boolean;
  endpoint?: string;
  temperature?: unknown;
  maxTokens?: unknown;
  servers: string[];
  problem?: Problem;
}

/** The models that a client may reach: the config's profiles or, where it has none, the installed local models. */
export class ServedModels {
  private readonly loadStates = new Map<string, PreloadState>();

  constructor(
    private readonly host: Host,
    private readonly config: Config,
    private readonly chosenDefault: string | undefined,
  ) {}

  async names(): Promise<string[]> {
    if (this.config.profiles.length > 0) return this.config.profiles.map(({ name }) => name);
    return (await this.host.models.list()).filter(({ cloud }) => !cloud).map(({ name }) => name);
  }

  /** The served name for what a client wrote, or for the default. */
  async resolve(written?: string): Promise<string> {
    const wanted = written || this.chosenDefault || (await this.host.models.current()).name;
    const names = await this.names();
    const bare = wanted.replace(/^ollama[/:]/, '');
    const behind = this.config.profiles.find(({ model }) => model === bare)?.name;
    const spellings = [wanted, bare, `${bare}:latest`, behind].filter((one) => one !== undefined);
    const name =
      spellings.find((one) => names.includes(one)) ??
      names.find((served) => spellings.some((one) => one.toLowerCase() === served.toLowerCase()));
    const remedy = names.length > 0 ? `Use one of: ${names.join(', ')}.` : 'Install a model with "ollama pull".';
    return name ?? fail('model-not-served', `The model "${wanted}" is not served here.`, remedy);
  }

  async list(): Promise<{ models: ModelInfo[] }> {
    const defaultName = this.defaultName();
    return { models: await Promise.all((await this.names()).map((name) => this.describe(name, defaultName))) };
  }

  /** A profile whose Ollama is down is still described, with the problem. */
  async describe(name: string, defaultName = this.defaultName()): Promise<ModelInfo> {
    const profile = this.config.profiles.find((one) => one.name === name);
    const state = await this.host.models.current(name).then(
      (summary) => ({ ...summary, available: true }),
      (error: unknown) => ({ available: false, problem: toProblem(error) }),
    );
    return {
      ...state,
      name,
      model: profile?.model ?? name,
      description: profile?.description,
      default: name === (await defaultName),
      endpoint: profile?.endpoint && describeAddress(profile.endpoint),
      temperature: profile?.options.temperature,
      maxTokens: profile?.options.num_predict,
      servers: this.serversOf(name).map((server) => server.name),
    };
  }

  serversOf(name: string): ServerStatus[] {
    return this.host.servers.statuses().filter(({ enabled, profile }) => enabled && (profile ?? name) === name);
  }

  /** The default comes first. With no profiles it is the only one: nobody asked for every installed model. */
  async preload(signal: AbortSignal): Promise<void> {
    const names = [...new Set([await this.resolve(), ...this.config.profiles.map(({ name }) => name)])];
    await preload(this.host.models, names, (name, state) => this.loadStates.set(name, state), signal);
  }

  async loadingStatus(): Promise<object> {
    const { models } = await this.list();
    return {
      preloading: [...this.loadStates.values()].some((state) => state === 'waiting' || state === 'loading'),
      models: models.map(({ name, loaded = false, problem }) => ({
        name,
        loaded,
        preload: this.loadStates.get(name) ?? 'none',
        problem,
      })),
    };
  }

  private defaultName(): Promise<string | undefined> {
    return this.resolve().catch(() => undefined);
  }
}
