import { fail, formatProblem, toProblem } from '../../protocol/problem.ts';
import { describeServer, trustRequests } from '../config/describe.ts';
import { Queue } from '../config/queue.ts';
import type { ServerConfig } from '../config/types.ts';
import type { SupervisorOptions } from './types.ts';

const trustKey = (server: ServerConfig): string => `server:${server.fingerprint}`;

/** By place and name, so that a switch outlasts an edit to the entry. */
const switchKey = ({ origin, profile, name }: ServerConfig, tool?: string): string =>
  JSON.stringify([origin.file, profile, name, tool]);

function configAllows({ disabled, includeTools, excludeTools }: ServerConfig, tool?: string): boolean {
  if (tool === undefined) return !disabled;
  return (includeTools?.includes(tool) ?? true) && !excludeTools?.includes(tool);
}

/** What the user has agreed to run, and what they have switched off. */
export class Permissions {
  private off = new Set<string>();
  private readonly asked = new Set<string>();
  private readonly questions = new Queue();

  constructor(private readonly options: SupervisorOptions) {}

  isTrusted(server: ServerConfig): boolean {
    return server.origin.scope === 'user' || this.options.trust.has(trustKey(server));
  }

  requireTrusted(server: ServerConfig): void {
    if (this.isTrusted(server)) return;
    fail(
      'server-untrusted',
      `The server "${server.id}" has not been approved.`,
      'Connect the servers, and approve it.',
    );
  }

  /** One question for all that need it, and one at a time. Only with `again` is an earlier "no" asked about. */
  askTrust(servers: ServerConfig[], again: boolean): Promise<void> {
    const { prompts, trust, log } = this.options;
    if (servers.every((server) => this.isTrusted(server))) return Promise.resolve();
    return this.questions.run(async () => {
      const open = servers.filter((one) => !this.isTrusted(one) && (again || !this.asked.has(one.fingerprint)));
      if (open.length === 0) return;
      for (const server of open) this.asked.add(server.fingerprint);
      if (!(await prompts.askTrust?.(trustRequests(open)))) return;
      const saving = open.map((server) => trust.add(trustKey(server), `${server.id}: ${describeServer(server)}`));
      // The consent holds for this process even so.
      await Promise.all(saving).catch((error: unknown) => log('pannier', formatProblem(toProblem(error))));
    });
  }

  revokeTrust(server: ServerConfig): Promise<void> {
    this.asked.add(server.fingerprint);
    return this.options.trust.delete(trustKey(server));
  }

  /** Takes in what other windows and terminals have switched. */
  async loadSwitches(): Promise<void> {
    this.off = new Set((await this.options.switches.list()).map(({ key }) => key));
  }

  isEnabled(server: ServerConfig, tool?: string): boolean {
    return configAllows(server, tool) && (this.off.size === 0 || !this.off.has(switchKey(server, tool)));
  }

  requireEnabled(server: ServerConfig): void {
    if (!this.isEnabled(server))
      fail('server-disabled', `The server "${server.id}" is switched off.`, 'Switch it on first.');
  }

  async setEnabled(server: ServerConfig, enabled: boolean, tool?: string): Promise<void> {
    const label = tool === undefined ? server.id : `${server.id}: ${tool}`;
    if (enabled && !configAllows(server, tool)) {
      const { file, line } = server.origin;
      fail('server-disabled', `"${label}" is switched off in its config.`, 'Switch it on there.', { file, line });
    }
    const { switches } = this.options;
    const key = switchKey(server, tool);
    await (enabled ? switches.delete(key) : switches.add(key, label)).finally(() => this.loadSwitches());
  }
}
