import type { Host } from '../../core/host.ts';
import type { Readiness } from '../../protocol/panel.ts';
import { toProblem } from '../../protocol/problem.ts';
import type { Session } from '../session.ts';
import { readSettings } from '../settings.ts';
import type { Channel } from './channel.ts';
import type { ShowProblem } from './clip.ts';

const RECHECK_MS = 3000;
const PROGRESS_MS = 100;

/** Whether a question can be asked yet, with which models and servers; and the download of a first model. */
export class Setup {
  private checks = 0;
  private recheck?: NodeJS.Timeout;
  private download?: AbortController;

  constructor(
    private readonly session: Session,
    private readonly channel: Channel,
    private readonly show: ShowProblem,
    private readonly isVisible: () => boolean,
  ) {}

  /** Loads no model and starts no server. */
  async refresh(): Promise<void> {
    const check = ++this.checks;
    const host = await this.session.host();
    const servers = host.servers.statuses().filter(({ enabled }) => enabled);
    this.channel.set({
      hasFolder: host.workspace.folders.length > 0,
      thinking: readSettings(this.session.context).thinking ?? 'auto',
      servers: {
        total: servers.length,
        untrusted: servers.filter(({ state }) => state.kind === 'untrusted').length,
        tools: servers.flatMap(({ tools }) => tools).filter(({ enabled }) => enabled).length,
      },
    });
    // When the list cannot be had, `readiness` says why.
    const [readiness, models] = await Promise.all([this.readiness(host), host.models.list().catch(() => [])]);
    if (check !== this.checks) return;
    this.channel.set({ readiness, models });
    // The user may be installing Ollama or pulling a model in a terminal right now.
    clearTimeout(this.recheck);
    const waiting =
      readiness.kind === 'no-model' ||
      (readiness.kind === 'blocked' && readiness.problem.code === 'ollama-unreachable');
    if (waiting) this.recheck = setTimeout(() => this.isVisible() && void this.refresh(), RECHECK_MS);
  }

  async pullSuggested(): Promise<void> {
    const host = await this.session.host();
    if (this.download) return;
    const { signal } = (this.download = new AbortController());
    let shownAt = 0;
    const onProgress = (status: string, fraction?: number): void => {
      if (Date.now() - shownAt < PROGRESS_MS) return;
      shownAt = Date.now();
      this.channel.set({ pull: { status, fraction } });
    };
    this.channel.set({ pull: { status: 'Starting' }, problem: null });
    try {
      const { name } = host.models.suggest();
      await host.models.pull(name, onProgress, signal);
      await this.session.setModel(name);
      await this.refresh();
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      this.download = undefined;
      this.channel.set({ pull: null });
    }
  }

  cancelPull(): void {
    this.download?.abort();
  }

  dispose(): void {
    this.checks++;
    clearTimeout(this.recheck);
    this.cancelPull();
  }

  private async readiness(host: Host): Promise<Readiness> {
    try {
      return { kind: 'ready', model: await host.models.current() };
    } catch (error) {
      const problem = toProblem(error);
      if (problem.code === 'no-model') return { kind: 'no-model', suggestion: host.models.suggest() };
      return { kind: 'blocked', problem: this.show(problem) };
    }
  }
}
