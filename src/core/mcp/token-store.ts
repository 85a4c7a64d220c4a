import type { StoredOAuthClientInformation, StoredOAuthTokens } from '@modelcontextprotocol/client';
import { fingerprint } from '../config/fingerprint.ts';
import type { RemoteTransport, ServerConfig } from '../config/types.ts';
import type { VariableContext } from '../config/variables.ts';

interface Credentials {
  client?: StoredOAuthClientInformation;
  tokens?: StoredOAuthTokens;
}

/** By place and name: no other entry inherits a sign-in, and signing out needs no variable to be resolved. */
export function tokenKey({ origin, profile, name }: ServerConfig): string {
  return `oauth:${fingerprint([origin.file, profile, name])}`;
}

/** One server's OAuth credentials, in the secret store. */
export class TokenStore {
  credentials: Credentials = {};
  private readonly key: string;
  /** Stored with the credentials: when a variable moves the address, the tokens do not follow. */
  private readonly audience: string;

  constructor(
    server: ServerConfig,
    resolved: RemoteTransport,
    private readonly variables: VariableContext,
  ) {
    this.key = tokenKey(server);
    this.audience = fingerprint([resolved.url, resolved.oauth?.clientId, resolved.oauth?.clientSecret]);
  }

  async load(): Promise<void> {
    const stored = await this.variables.secrets.get(this.key);
    const { audience, ...credentials } = JSON.parse(stored ?? '{}') as Credentials & { audience?: string };
    this.hold(audience === this.audience ? credentials : {});
  }

  async save(change: Credentials): Promise<void> {
    this.hold({ ...this.credentials, ...change });
    await this.variables.secrets.store(this.key, JSON.stringify({ audience: this.audience, ...this.credentials }));
  }

  private hold(credentials: Credentials): void {
    const { tokens, client } = (this.credentials = credentials);
    for (const secret of [tokens?.access_token, tokens?.refresh_token, tokens?.id_token, client?.client_secret]) {
      if (secret) this.variables.redactor.add(secret);
    }
  }
}
