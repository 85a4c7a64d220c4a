import * as vscode from 'vscode';
import type { ModelSummary } from '../../protocol/status.ts';
import { debounce } from '../debounce.ts';
import type { Session } from '../session.ts';
import { readSettings } from '../settings.ts';

const SETTLE_MS = 300;

/** Ollama's models, for labels and lists that are always on screen. Empty until Pannier has been used. */
export class KnownModels {
  installed: ModelSummary[] = [];
  current?: string;
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly listener: vscode.Disposable;

  constructor(private readonly session: Session) {
    const refreshSoon = debounce(SETTLE_MS, () => this.refresh());
    this.listener = vscode.Disposable.from(refreshSoon, session.onDidChange(refreshSoon));
  }

  dispose(): void {
    this.listener.dispose();
    this.changed.dispose();
  }

  private async refresh(): Promise<void> {
    // A label is no reason to raise the question of whether to trust the workspace's Ollama.
    const host = readSettings(this.session.context).ollamaUrlFromWorkspace ? undefined : this.session.hostIfLoaded;
    this.installed = (await host?.models.list().catch(() => undefined)) ?? [];
    this.current = (await host?.models.current().catch(() => undefined))?.name;
    this.changed.fire();
  }
}
