import {
  auth,
  computeScopeUnion,
  extractWWWAuthenticateParams,
  validateAuthorizationResponseIssuer,
  type FetchLike,
  type OAuthClientProvider,
  type OAuthDiscoveryState,
} from '@modelcontextprotocol/client';
import { fail, messageOf, ProblemError } from '../../protocol/problem.ts';
import type { RemoteTransport } from '../config/types.ts';
import { isLoopback } from './address.ts';
import { Deadlines, TimedOut } from './deadlines.ts';
import { listenForSignIn, type SignInListener } from './sign-in-listener.ts';
import { TokenStore } from './token-store.ts';
import type { ConnectionContext } from './types.ts';

const SIGN_IN_MS = 300_000;

type Challenge = ReturnType<typeof extractWWWAuthenticateParams>;

/** Adds OAuth to a `fetch`. A refused request has not run, so it is sent again after a refresh or a sign-in. */
export class OAuthSession {
  private readonly store: TokenStore;
  private loading?: Promise<void>;
  private authorizing?: Promise<void>;
  /** All that has been asked for so far: a token for more must not lose what the last one had. */
  private scope?: string;

  constructor(
    private readonly config: RemoteTransport,
    private readonly url: URL,
    private readonly plainFetch: FetchLike,
    private readonly context: ConnectionContext,
    private readonly deadlines: Deadlines,
  ) {
    this.store = new TokenStore(context.server, config, context.options.variables);
    this.scope = config.oauth?.scopes?.join(' ');
  }

  readonly fetch: FetchLike = async (url, init) => {
    await (this.loading ??= this.store.load());
    const tried = new Set<number>();
    for (;;) {
      const token = this.token;
      const headers = new Headers(init?.headers);
      if (token) headers.set('authorization', `Bearer ${token}`);
      const response = await this.plainFetch(url, { ...init, headers });
      const { status } = response;
      const challenge = extractWWWAuthenticateParams(response);
      const wantsToken = status === 401 || (status === 403 && challenge.error === 'insufficient_scope');
      if (!wantsToken || tried.has(status) || this.context.signal.aborted) return response;
      tried.add(status);
      await response.body?.cancel();
      await (this.authorizing ??= this.authorize(challenge, token).finally(() => (this.authorizing = undefined)));
    }
  };

  private get token(): string | undefined {
    return this.store.credentials.tokens?.access_token;
  }

  private async authorize(challenge: Challenge, refusedToken?: string): Promise<void> {
    // Another window may have renewed it, and a refresh token often works only once.
    await this.store.load();
    if (this.token && this.token !== refusedToken) return;
    const { server, options, signal } = this.context;
    if (!options.prompts.openSignIn && !this.store.credentials.tokens?.refresh_token) this.needsSignIn();
    const listener = await listenForSignIn();
    try {
      await this.deadlines.whileAsking(
        (asking) => new Deadlines(SIGN_IN_MS).run((waiting) => this.signIn(challenge, listener, waiting), asking),
        signal,
      );
    } catch (error) {
      if (error instanceof ProblemError) throw error;
      if (error instanceof TimedOut) this.needsSignIn();
      const remedy = 'Try again, or put a key in its "headers" or a client id in its "oauth".';
      fail('sign-in-failed', `Signing in to the server "${server.id}" failed.`, remedy, { detail: messageOf(error) });
    } finally {
      listener.close();
    }
  }

  private async signIn(challenge: Challenge, listener: SignInListener, signal: AbortSignal): Promise<void> {
    const { server, options } = this.context;
    const needsMore = challenge.error === 'insufficient_scope';
    const granted = needsMore ? this.store.credentials.tokens?.scope : undefined;
    this.scope = computeScopeUnion(this.scope, granted, challenge.scope);
    const provider = this.provider(listener, async (page) => {
      if (page.protocol !== 'https:' && !(page.protocol === 'http:' && isLoopback(page))) {
        throw new Error('Its sign-in page is not an https address.');
      }
      if (!(await options.prompts.openSignIn?.(server.id, page.href))) this.needsSignIn();
    });
    const request = {
      serverUrl: this.url,
      resourceMetadataUrl: challenge.resourceMetadataUrl,
      scope: this.scope,
      fetchFn: ((url, init) => this.plainFetch(url, { ...init, signal })) satisfies FetchLike,
    };
    // A refresh cannot widen a token's scope.
    if ((await auth(provider, { ...request, forceReauthorization: needsMore })) === 'AUTHORIZED') return;

    const answer = await listener.answer;
    const iss = answer.get('iss') ?? undefined;
    const authorizationCode = answer.get('code');
    if (authorizationCode) return void (await auth(provider, { ...request, authorizationCode, iss }));
    // The reason is shown only if it comes from the authorization server that was asked.
    const expectedIssuer = (await provider.discoveryState?.())?.authorizationServerMetadata?.issuer;
    validateAuthorizationResponseIssuer({ iss, expectedIssuer, issParameterSupported: false });
    throw new Error(answer.get('error_description') ?? answer.get('error') ?? 'The browser came back with no code.');
  }

  /** For one sign-in. Each discovers afresh, so a server that has moved to another issuer is followed. */
  private provider({ redirectUrl, state }: SignInListener, open: (page: URL) => Promise<void>): OAuthClientProvider {
    const { store } = this;
    const { clientId, clientSecret, clientMetadataUrl } = this.config.oauth ?? {};
    let verifier = '';
    let discovery: OAuthDiscoveryState | undefined;
    return {
      redirectUrl,
      clientMetadataUrl,
      clientMetadata: {
        client_name: 'Pannier',
        redirect_uris: [redirectUrl],
        grant_types: ['authorization_code', 'refresh_token'],
        response_types: ['code'],
        token_endpoint_auth_method: 'none',
      },
      sdkLogger: { warn: (...parts) => this.context.log(parts.join(' ')) },
      state: () => state,
      clientInformation: () => {
        const { client, tokens } = store.credentials;
        const isForOtherPort = client && 'redirect_uris' in client && !client.redirect_uris.includes(redirectUrl);
        if (client && (!isForOtherPort || tokens?.refresh_token)) return client;
        return clientId ? { client_id: clientId, client_secret: clientSecret } : undefined;
      },
      saveClientInformation: (client) => store.save({ client }),
      tokens: () => store.credentials.tokens,
      saveTokens: (tokens) => store.save({ tokens }),
      invalidateCredentials: (what) =>
        store.save({ tokens: undefined, ...((what === 'client' || what === 'all') && { client: undefined }) }),
      redirectToAuthorization: open,
      codeVerifier: () => verifier,
      saveCodeVerifier: (value) => void (verifier = value),
      discoveryState: () => discovery,
      saveDiscoveryState: (value) => void (discovery = value),
    };
  }

  private needsSignIn(): never {
    const remedy = 'Start it from the editor or an interactive terminal to sign in, or put a key in its "headers".';
    fail('sign-in-needed', `The server "${this.context.server.id}" needs you to sign in.`, remedy);
  }
}
