import type { Attachment, UserMessage } from '../../protocol/events.ts';
import { fail } from '../../protocol/problem.ts';
import type { ServerStatus } from '../../protocol/status.ts';
import type { JsonObject, ToolOutput } from '../../protocol/tools.ts';
import { forgetInputs } from '../config/inputs.ts';
import { Queue } from '../config/queue.ts';
import type { ServerConfig } from '../config/types.ts';
import { abortable } from './deadlines.ts';
import { liveTool, statusOf, toolsOf } from './offers.ts';
import { Permissions } from './permissions.ts';
import { Server } from './server.ts';
import { tokenKey } from './token-store.ts';
import type { CallOptions, ServerTool, ServerTools, SupervisorOptions } from './types.ts';

/** All of a host's servers. It loads no SDK and starts no process until one is needed. */
export class Supervisor {
  private servers = new Map<string, Server>();
  private readonly permissions: Permissions;
  private readonly listeners = new Set<() => void>();
  private readonly configuring = new Queue();
  private disposed = false;

  constructor(private readonly options: SupervisorOptions) {
    this.permissions = new Permissions(options);
  }

  /** Starts nothing new. A running server whose entry changed is restarted, if it is still trusted. */
  configure(configs: ServerConfig[]): Promise<void> {
    return this.configuring.run(() => this.replaceServers(configs));
  }

  statuses(): ServerStatus[] {
    return [...this.servers.values()].map((server) => statusOf(server, this.permissions));
  }

  onChange(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** A server that fails says so in its status. */
  async startAll(profile?: string): Promise<void> {
    const servers = await this.trusted(this.visibleTo(profile), true);
    await Promise.allSettled(servers.map((server) => server.start()));
  }

  /** Asks for trust if need be. Like `startAll`, it leaves a failure in the status. */
  async start(id: string): Promise<void> {
    const server = this.find(id);
    this.permissions.requireEnabled(server.config);
    const servers = await this.trusted([server], true);
    await Promise.allSettled(servers.map((one) => one.start()));
  }

  async stop(id: string): Promise<void> {
    await this.find(id).stop();
  }

  async restart(id: string): Promise<void> {
    await this.stop(id);
    await this.start(id);
  }

  async stopAll(): Promise<void> {
    await Promise.all([...this.servers.values()].map((server) => server.stop()));
  }

  async signOut(id: string): Promise<void> {
    const server = this.find(id);
    await server.stop();
    const { secrets } = this.options.variables;
    await secrets.delete(tokenKey(server.config));
    await Promise.all([forgetInputs(server.config, secrets), server.cache.clear()]);
    this.notify();
  }

  async revokeTrust(id: string): Promise<void> {
    const server = this.find(id);
    await Promise.all([this.permissions.revokeTrust(server.config), server.stop()]).finally(() => this.notify());
  }

  async setEnabled(id: string, enabled: boolean, tool?: string): Promise<void> {
    const server = this.find(id);
    try {
      await this.permissions.setEnabled(server.config, enabled, tool);
    } finally {
      if (!this.mayRun(server)) await server.stop();
      this.notify();
    }
  }

  /**
   * From the cache where there is one. With `start` it asks for trust, once, and starts the servers whose tools are
   * not known; it waits a bounded time for them, and does not retry one that has failed.
   */
  async listTools(options: { profile?: string; start: boolean; signal?: AbortSignal }): Promise<ServerTools[]> {
    const { profile, start, signal } = options;
    await this.permissions.loadSwitches();
    if (start) {
      const servers = await abortable(this.trusted(this.visibleTo(profile), false), signal);
      const unknown = servers.filter((one) => !one.cache.known && one.state.kind !== 'failed' && this.mayRun(one));
      await abortable(Promise.all(unknown.map((server) => server.startForChat())), signal);
    }
    return this.visibleTo(profile)
      .filter((server) => server.cache.known && this.mayRun(server))
      .map((server) => ({
        server: server.config,
        about: server.config.description ?? server.cache.listing.about,
        tools: toolsOf(server, this.permissions),
      }));
  }

  /** Refuses a tool that is no longer the one that was approved. A call that was interrupted is not run again. */
  async callTool(tool: ServerTool, args: JsonObject, options: CallOptions): Promise<ToolOutput> {
    const server = this.usable(tool.server.id);
    return server.use(
      (connection) => connection.callTool(liveTool(tool, toolsOf(server, this.permissions)), args, options),
      options.signal,
    );
  }

  async getPrompt(id: string, name: string, args: Record<string, string>, signal?: AbortSignal): Promise<UserMessage> {
    return this.usable(id).use((connection) => connection.getPrompt(name, args, signal), signal);
  }

  async readResource(id: string, uri: string, signal?: AbortSignal): Promise<Attachment[]> {
    return this.usable(id).use((connection) => connection.readResource(uri, signal), signal);
  }

  async dispose(): Promise<void> {
    this.disposed = true;
    this.listeners.clear();
    await Promise.all([this.stopAll(), this.configuring.idle()]);
  }

  private async replaceServers(configs: ServerConfig[]): Promise<void> {
    const before = this.servers;
    const servers = configs.map((config) => {
      const kept = before.get(config.id);
      if (kept?.config.fingerprint !== config.fingerprint) return this.createServer(config);
      if (JSON.stringify(kept.config) !== JSON.stringify(config)) kept.config = config;
      return kept;
    });
    await Promise.all([this.permissions.loadSwitches(), ...servers.map(({ cache }) => cache.known || cache.load())]);
    this.servers = new Map(servers.map((server) => [server.config.id, server]));
    const leaving = [...before.values()].filter((server) => !this.mayRun(server));
    const replaced = leaving.flatMap((old) => (old.active && this.servers.get(old.config.id)) || []);
    await Promise.all(leaving.map((server) => server.stop()));
    for (const server of replaced) if (this.mayRun(server)) void server.startForChat();
    this.notify();
  }

  private createServer(config: ServerConfig): Server {
    const server: Server = new Server(config, this.options, {
      onChange: () => this.notify(),
      mayRun: () => this.mayRun(server),
    });
    return server;
  }

  private mayRun(server: Server): boolean {
    const { config } = server;
    const isCurrent = !this.disposed && this.servers.get(config.id) === server;
    return isCurrent && this.permissions.isEnabled(config) && this.permissions.isTrusted(config);
  }

  private visibleTo(profile?: string): Server[] {
    return [...this.servers.values()].filter(
      ({ config }) =>
        (config.profile === undefined || config.profile === profile) && this.permissions.isEnabled(config),
    );
  }

  private async trusted(servers: Server[], askAgain: boolean): Promise<Server[]> {
    const untrusted = servers.map(({ config }) => config).filter((config) => !this.permissions.isTrusted(config));
    await this.permissions.askTrust(untrusted, askAgain);
    if (untrusted.some((config) => this.permissions.isTrusted(config))) this.notify();
    return servers.filter((server) => this.mayRun(server));
  }

  private find(id: string): Server {
    return (
      this.servers.get(id) ?? fail('server-not-found', `There is no server "${id}".`, 'Check the list of servers.')
    );
  }

  private usable(id: string): Server {
    const server = this.find(id);
    this.permissions.requireEnabled(server.config);
    this.permissions.requireTrusted(server.config);
    return server;
  }

  private notify(): void {
    for (const listener of this.listeners) listener();
  }
}
