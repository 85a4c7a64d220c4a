import {
  SdkHttpError,
  SSEClientTransport,
  SseError,
  StreamableHTTPClientTransport,
  type Client,
  type FetchLike,
} from '@modelcontextprotocol/client';
import type { Problem } from '../../protocol/problem.ts';
import type { RemoteTransport } from '../config/types.ts';
import { toAddress } from './address.ts';
import { waitAtMost, type Deadlines } from './deadlines.ts';
import { connectionLost, explain, httpStatusOf } from './failures.ts';
import { HttpClient } from './http-client.ts';
import type { Attach, Link } from './link.ts';
import { OAuthSession } from './oauth.ts';
import type { ConnectionContext } from './types.ts';

const GOODBYE_MS = 1000;

/** What a server answers when the address belongs to the other HTTP transport. */
const WRONG_TRANSPORT = [400, 404, 405, 406];

/** Streamable HTTP or SSE. Configs often name the wrong one, so each falls back to the other. */
export class HttpLink implements Link {
  private lose!: (problem: Problem) => void;
  readonly ended = new Promise<Problem>((resolve) => (this.lose = resolve));
  private readonly url: URL;
  private readonly http: HttpClient;
  private readonly fetch: FetchLike;
  private transport?: StreamableHTTPClientTransport | SSEClientTransport;
  private closing?: Promise<void>;

  constructor(
    private readonly config: RemoteTransport,
    private readonly context: ConnectionContext,
    deadlines: Deadlines,
  ) {
    const address = toAddress(config);
    this.url = address.url;
    this.http = new HttpClient(address, context.options.variables.env);
    this.fetch = address.headers.authorization
      ? this.http.fetch
      : new OAuthSession(config, address.url, this.http.fetch, context, deadlines).fetch;
  }

  async handshake(attach: Attach): Promise<Client> {
    const streamable = (): Promise<Client> => this.overStreamableHttp(attach);
    const sse = (): Promise<Client> => this.overSse(attach);
    const [first, second] = this.config.type === 'sse' ? [sse, streamable] : [streamable, sse];
    try {
      return await first();
    } catch (error) {
      if (!WRONG_TRANSPORT.includes(httpStatusOf(error) ?? 0)) throw error;
      await this.transport?.close();
      return second().catch((other: unknown) => {
        throw WRONG_TRANSPORT.includes(httpStatusOf(other) ?? 0) ? error : other;
      });
    }
  }

  /** The specification says 404; servers built on the SDK's examples say 400. */
  isSessionLost(error: unknown): boolean {
    const { transport } = this;
    if (!(error instanceof SdkHttpError && transport instanceof StreamableHTTPClientTransport)) return false;
    const saysSo = error.status === 404 || (error.status === 400 && /session|not initialized/i.test(error.message));
    return saysSo && transport.sessionId !== undefined;
  }

  close(): Promise<void> {
    return (this.closing ??= (async () => {
      const { transport } = this;
      if (transport instanceof StreamableHTTPClientTransport)
        await waitAtMost(GOODBYE_MS, transport.terminateSession());
      await transport?.close();
      await this.http.close();
    })());
  }

  private async overStreamableHttp(attach: Attach): Promise<Client> {
    const { id } = this.context.server;
    let connected = false;
    const fetch: FetchLike = async (url, init) => {
      const response = await this.fetch(url, init).catch((error: unknown) => {
        const problem = explain(id, error);
        if (connected && problem.code === 'server-unreachable') this.lose(problem);
        throw error;
      });
      // Some older servers accept the probe as if it were a notification, and no answer would ever come.
      const isIgnored = response.status === 202 && new Headers(init?.headers).get('mcp-method') === 'server/discover';
      return isIgnored ? new Response(response.body, { status: 400 }) : response;
    };
    const open = (probe: boolean): Promise<Client> =>
      attach((this.transport = new StreamableHTTPClientTransport(this.url, { fetch })), probe);
    const client = await open(true).catch((error: unknown) => {
      // Others fail on it, or answer it with nonsense.
      const isBroken = (httpStatusOf(error) ?? 0) >= 500 || explain(id, error).code === 'server-protocol';
      return isBroken ? open(false) : Promise.reject(error);
    });
    connected = true;
    return client;
  }

  private async overSse(attach: Attach): Promise<Client> {
    // EventSource keeps only the message of an error.
    let cause: unknown;
    const fetch: FetchLike = (url, init) => this.fetch(url, init).catch((error) => Promise.reject((cause = error)));
    const transport = (this.transport = new SSEClientTransport(this.url, { fetch }));
    const client = await attach(transport, false).catch((error: unknown) => Promise.reject(cause ?? error));
    // EventSource would quietly reconnect, into a session that has had no handshake.
    const report = transport.onerror;
    transport.onerror = (error) =>
      error instanceof SseError ? this.lose(connectionLost(this.context.server.id)) : report?.(error);
    return client;
  }
}
