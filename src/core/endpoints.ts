import { fail } from '../protocol/problem.ts';
import { describeAddress } from './config/describe.ts';
import { fingerprint } from './config/fingerprint.ts';
import type { Marks } from './config/marks.ts';
import { printable } from './config/printable.ts';
import type { Redactor } from './config/secrets.ts';
import type { Profile, SecretStore, TrustRequest } from './config/types.ts';
import { parseEndpoint } from './ollama/address.ts';
import { OllamaClient } from './ollama/client.ts';
import type { Settings } from './settings.ts';

export interface EndpointOptions {
  settings(): Settings;
  folders: string[];
  trust: Marks;
  secrets: SecretStore;
  redactor: Redactor;
  askTrust?(requests: TrustRequest[]): Promise<boolean>;
  askCloud?(model: string): Promise<boolean>;
}

/** `once` does not put a question again that the user has declined; `never` puts none. */
export type Asking = 'always' | 'once' | 'never';

/** Decides where a request goes. Nothing goes to the cloud, or to an Ollama that a workspace chose, until the user agrees. */
export class Endpoints {
  private readonly asked = new Map<string, Promise<boolean>>();

  constructor(private readonly options: EndpointOptions) {}

  async client(profile: Profile | undefined, asking: Asking): Promise<OllamaClient> {
    const { settings, folders, secrets, redactor } = this.options;
    const { ollamaUrl, ollamaUrlFromWorkspace } = settings();
    const { url, headers } = parseEndpoint(profile?.endpoint || ollamaUrl || process.env.OLLAMA_HOST);
    if (profile?.origin.scope === 'workspace') {
      const line = `Send chats to ${profile.model} at ${describeAddress(url)}`;
      await this.requireTrust(profile.fingerprint, profile.origin.file, line, asking);
    }
    if (!profile?.endpoint && ollamaUrl && ollamaUrlFromWorkspace) {
      const line = `Send chats to the Ollama at ${describeAddress(url)}`;
      await this.requireTrust(fingerprint([folders, url]), "this workspace's settings", line, asking);
    }
    Object.assign(headers, JSON.parse((await secrets.get(headersKey(url))) ?? '{}'));
    for (const value of Object.values(headers)) redactor.add(value.replace(/^(Basic|Bearer) /i, ''));
    return new OllamaClient({ url, headers });
  }

  /** They are kept by address, so they never go to another. */
  async setHeaders(profile: Profile | undefined, headers: Record<string, string>): Promise<void> {
    const { secrets } = this.options;
    const key = headersKey((await this.client(profile, 'always')).endpoint.url);
    await (Object.keys(headers).length ? secrets.store(key, JSON.stringify(headers)) : secrets.delete(key));
  }

  async requireCloudConsent(name: string, profile: Profile | undefined, asking: Asking): Promise<void> {
    const { trust, askCloud, settings, folders } = this.options;
    const byWorkspace = settings().modelFromWorkspace || profile?.origin.scope === 'workspace';
    const key = fingerprint(['cloud', name, byWorkspace && folders]);
    if (asking === 'never' || !(trust.has(key) || (await askCloud?.(name)))) {
      fail(
        'cloud-refused',
        `Nothing was sent, since ${name} runs on Ollama's servers and you have not agreed to that.`,
        'Choose a local model, or agree when asked.',
      );
    }
    if (!trust.has(key)) await trust.add(key, `Send chats to the cloud model ${name}`).catch(() => undefined);
  }

  private async requireTrust(key: string, file: string, line: string, asking: Asking): Promise<void> {
    const { trust, askTrust } = this.options;
    if (trust.has(key)) return;
    if (askTrust && (asking === 'always' || (asking === 'once' && !this.asked.has(key)))) {
      this.asked.set(key, askTrust([{ file, lines: [printable(line)] }]));
    }
    if (asking === 'never' || !(await this.asked.get(key))) {
      const remedy = 'Send a message and approve it when asked (--trust in a script), or remove it.';
      fail(
        'endpoint-untrusted',
        `Nothing was sent, since ${file} chooses the model or where chats go and you have not approved that.`,
        remedy,
      );
    }
    // If it cannot be saved it still holds until this process ends.
    await trust.add(key, line).catch(() => undefined);
  }
}

function headersKey(url: string): string {
  return `ollama-headers ${url}`;
}
