import path from 'node:path';
import type { StoredEvent, UserMessage } from '../protocol/events.ts';
import { fail, formatProblem, toProblem } from '../protocol/problem.ts';
import type { SetupCheck } from '../protocol/status.ts';
import { ChatFile } from './chat/chat-file.ts';
import { Chat } from './chat/chat.ts';
import type { ChatServices } from './chat/services.ts';
import { ChatStore, storeNameOf } from './chat/store.ts';
import { Warmer } from './chat/warmer.ts';
import { rememberSecrets } from './config/find-secrets.ts';
import { findHome, userConfigFile, type Home } from './config/home.ts';
import { loadConfig, type ConfigSources } from './config/load.ts';
import { Marks } from './config/marks.ts';
import { fileSecretStore, Redactor } from './config/secrets.ts';
import type { Config, Log, SecretStore } from './config/types.ts';
import type { VariableContext } from './config/variables.ts';
import { Supervisor } from './mcp/supervisor.ts';
import type { SamplingRequest, ServerPrompts } from './mcp/types.ts';
import { Models } from './models.ts';
import { PassingMarks } from './passing-marks.ts';
import type { Settings } from './settings.ts';
import { Setups, type ToolPreview } from './setups.ts';
import { Workspace, type EditorFiles } from './workspace/workspace.ts';

/** Each is optional: with nobody to ask, the answer is no. */
export interface UserPrompts extends ServerPrompts, Pick<VariableContext, 'askInput' | 'editorVariable'> {
  askCloud?(model: string): Promise<boolean>;
  askSampling?(request: SamplingRequest): Promise<boolean>;
}

export interface HostOptions {
  sources(): ConfigSources;
  settings(): Settings;
  prompts: UserPrompts;
  log: Log;
  /** For the built-in tools and the chat store. */
  folders: string[];
  secrets?: SecretStore;
  editor?: EditorFiles;
  home?: Home;
  /** Names a store of chats apart from the workspace's. */
  store?: string;
  allowPrivateHosts?: boolean;
  /** False where consent is given for one run only. */
  rememberTrust?: boolean;
  /** How long Ollama may stay silent before the model counts as hung. */
  patienceMs?: number;
}

/** Wires the core together. It is all that a front needs, and making one reads and starts nothing. */
export class Host {
  readonly home: Home;
  readonly redactor = new Redactor();
  readonly trust: Marks;
  readonly approvals: Marks;
  readonly workspace: Workspace;
  readonly servers: Supervisor;
  readonly models: Models;
  readonly chats: ChatStore;
  private readonly setups: Setups;
  private readonly services: ChatServices;
  private readonly closing = new AbortController();
  private loading?: Promise<Config>;

  constructor(private readonly options: HostOptions) {
    const { folders, prompts, settings, editor, allowPrivateHosts } = options;
    const { redactor } = this;
    const home = (this.home = options.home ?? findHome());
    const secrets = options.secrets ?? fileSecretStore(home);
    const log: Log = (source, line) => options.log(source, redactor.redact(line));
    const config = (): Promise<Config> => this.config();
    const trust = (this.trust = new (options.rememberTrust === false ? PassingMarks : Marks)(
      path.join(home.data, 'trust'),
    ));
    this.approvals = new Marks(path.join(home.data, 'approvals'));
    this.workspace = new Workspace({ folders, editor, allowPrivateHosts });
    this.chats = new ChatStore(path.join(home.data, 'chats', options.store ?? storeNameOf(folders)));
    const { askTrust, askCloud, askInput, editorVariable } = prompts;
    this.models = new Models({
      settings,
      config,
      folders,
      trust,
      secrets,
      redactor,
      askTrust,
      askCloud,
      cacheFolder: home.cache,
    });
    this.servers = new Supervisor({
      home,
      trust,
      log,
      prompts,
      switches: new Marks(path.join(home.data, 'switches')),
      variables: {
        get folders() {
          return options.sources().folders;
        },
        env: process.env,
        secrets,
        redactor,
        askInput,
        editorVariable,
      },
      roots: () => (settings().shareRoots ? folders : []),
      sample: prompts.askSampling && ((request, signal) => this.sample(request, signal)),
    });
    const { models, servers, workspace } = this;
    this.setups = new Setups({ models, servers, workspace, config, settings, patienceMs: options.patienceMs });
    this.services = {
      modelName: async (wanted) => {
        const { profile, info } = await models.choose(wanted, 'always');
        return (profile ?? info).name;
      },
      setUp: (request) => this.setups.prepare(request),
      undo: (edits) => this.workspace.undo(edits),
      redact: (text) => redactor.redact(text),
      log: (line) => log('pannier', line),
      approvals: this.approvals,
      warmer: new Warmer((error) => log('pannier', `Could not read ahead: ${formatProblem(toProblem(error))}`)),
      closing: this.closing.signal,
    };
  }

  /** Loads the config once. Await it before using `servers`. */
  config(): Promise<Config> {
    return this.loading ?? this.reloadConfig();
  }

  reloadConfig(): Promise<Config> {
    const earlier = this.loading;
    return (this.loading = (async () => {
      const sources = this.options.sources();
      const own = sources.searchFolders === false ? [] : [userConfigFile(this.home)];
      const config = await loadConfig({ ...sources, userFiles: [...(sources.userFiles ?? []), ...own] }, await earlier);
      for (const server of config.servers) rememberSecrets(server, this.redactor);
      await this.servers.configure(config.servers);
      return config;
    })());
  }

  /** A chat that is given a history lives in memory only. */
  newChat(history?: { message: UserMessage; answer: string }[]): Chat {
    if (!history) return new Chat(this.services, [], new ChatFile(this.chats.folder, this.services.redact));
    const events = history.flatMap(({ message, answer }, index): StoredEvent[] => [
      { type: 'turn-started', turn: `earlier-${index}`, at: '', model: '', message },
      { type: 'reply', text: answer, thinking: '', calls: [] },
      { type: 'turn-ended', outcome: 'answered', ms: 0 },
    ]);
    return new Chat(this.services, events);
  }

  /** Opening writes nothing, since the chat may be running in another window. */
  async openChat(id: string): Promise<Chat> {
    const { events, size } = await this.chats.read(id);
    return new Chat(this.services, events, new ChatFile(this.chats.folder, this.services.redact, id, size));
  }

  previewTools(text: string): Promise<ToolPreview> {
    return this.setups.previewTools(text, this.closing.signal);
  }

  /** By each tool's own name. */
  toolTokens(serverId: string): Promise<Record<string, number>> {
    return this.setups.toolTokens(serverId);
  }

  async *checkSetup(signal: AbortSignal, model?: string): AsyncIterable<SetupCheck> {
    const { checkSetup } = await import('./doctor.ts');
    yield* checkSetup(this, this.services, signal, model);
  }

  async dispose(): Promise<void> {
    this.closing.abort();
    this.services.warmer.cancel();
    await this.servers.dispose();
  }

  private async sample(request: SamplingRequest, signal: AbortSignal): Promise<{ text: string; model: string }> {
    if (!(await this.options.prompts.askSampling?.(request))) {
      fail('sampling-denied', 'The user did not allow this use of the model.', 'Go on without it.');
    }
    const { profile } = (await this.config()).servers.find(({ id }) => id === request.server) ?? {};
    const { model } = await this.models.open(profile, 'always', signal);
    return { text: await (await import('./agent/sample.ts')).sample(model, request, signal), model: model.info.name };
  }
}
