import * as vscode from 'vscode';
import type { Config } from '../core/config/types.ts';
import type { Host } from '../core/host.ts';
import { messageOf } from '../protocol/problem.ts';
import { Logs } from './logs.ts';
import { readSettings, saveModel, watchSettings } from './settings.ts';

/** What one window shares. The core is not loaded until something needs the host. */
export class Session {
  readonly logs = new Logs();
  private readonly changed = new vscode.EventEmitter<void>();
  private opening?: Promise<Host>;
  private opened?: Host;

  /** The host was made or replaced, or the settings, servers or models changed. */
  readonly onDidChange = this.changed.event;

  constructor(readonly context: vscode.ExtensionContext) {
    const replaceHost = (): void => {
      this.close().catch((error: unknown) => this.logs.write('pannier', messageOf(error)));
      this.announceChange();
    };
    const files = vscode.workspace.createFileSystemWatcher('**', false, true, false);
    const forgetNames = (): void => this.opened?.workspace.invalidate();
    context.subscriptions.push(
      files,
      files.onDidCreate(forgetNames),
      files.onDidDelete(forgetNames),
      this.logs,
      this.changed,
      watchSettings(context, () => this.announceChange()),
      // A server learns whether it may ask for the folders when it starts.
      vscode.workspace.onDidChangeConfiguration(
        (event) => event.affectsConfiguration('pannier.shareRoots') && this.opened?.servers.stopAll(),
      ),
      vscode.workspace.onDidChangeWorkspaceFolders(replaceHost),
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.opened && this.reloadConfig()),
    );
  }

  /** For what must not load the core merely by being on screen. */
  get hostIfLoaded(): Host | undefined {
    return this.opened;
  }

  /** Its config has been read, so `servers` is ready to use. */
  host(): Promise<Host> {
    const opening: Promise<Host> = (this.opening ??= import('./editor-host.ts').then(async ({ createHost }) => {
      const host = createHost(this.context, this.logs);
      await host.config();
      if (this.opening === opening) {
        this.opened = host;
        host.servers.onChange(() => this.announceChange());
        this.announceChange();
      }
      return host;
    }));
    return opening;
  }

  async reloadConfig(): Promise<Config> {
    const config = await (await this.host()).reloadConfig();
    this.announceChange();
    return config;
  }

  /** The user's choice; undefined leaves it to the host. */
  get model(): string | undefined {
    return readSettings(this.context).model;
  }

  async setModel(name: string): Promise<void> {
    const { profiles } = await (await this.host()).config();
    const onlyHere = profiles.some((profile) => profile.name === name && profile.origin.scope === 'workspace');
    await saveModel(this.context, name, onlyHere);
    this.announceChange();
  }

  announceChange(): void {
    this.changed.fire();
  }

  async close(): Promise<void> {
    const closing = this.opening;
    this.opening = this.opened = undefined;
    await (await closing)?.dispose();
  }
}
