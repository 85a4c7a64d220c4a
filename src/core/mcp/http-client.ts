import type { FetchLike } from '@modelcontextprotocol/client';
import { Agent, EnvHttpProxyAgent, fetch, type Dispatcher, type RequestInit } from 'undici';
import { isLoopback, type Address } from './address.ts';
import { MESSAGE_BYTES } from './limits.ts';

/** `Deadlines` does the timing: a tool may be silent for longer than undici's five minutes. */
const AGENT_OPTIONS = { headersTimeout: 0, bodyTimeout: 0, maxResponseSize: MESSAGE_BYTES };

/** Not the global `fetch`, because VS Code's drops the dispatcher and so brings the five minutes back. */
export class HttpClient {
  private readonly direct = new Agent(AGENT_OPTIONS);
  private readonly socket?: Dispatcher;
  private readonly proxy?: Dispatcher;

  constructor(
    private readonly address: Address,
    env: NodeJS.ProcessEnv,
  ) {
    const { socketPath } = address;
    if (socketPath) this.socket = new Agent({ ...AGENT_OPTIONS, connect: { socketPath } });
    const httpProxy = env.http_proxy ?? env.HTTP_PROXY;
    const httpsProxy = env.https_proxy ?? env.HTTPS_PROXY;
    if ((httpProxy || httpsProxy) && !isLoopback(address.url)) {
      const noProxy = env.no_proxy ?? env.NO_PROXY;
      this.proxy = new EnvHttpProxyAgent({ ...AGENT_OPTIONS, httpProxy, httpsProxy, noProxy });
    }
  }

  readonly fetch: FetchLike = async (input, init) => {
    const url = new URL(input);
    // The SDK would also send the configured headers to whatever authorization server this one names.
    const isOwn = url.origin === this.address.url.origin;
    const headers = { ...(isOwn && this.address.headers), ...Object.fromEntries(new Headers(init?.headers)) };
    const dispatcher = (isOwn && this.socket) || (!isLoopback(url) && this.proxy) || this.direct;
    const response = await fetch(url, { ...(init as RequestInit), redirect: 'manual', headers, dispatcher });
    // The SDK checks for the global class.
    const { status, statusText } = response;
    return new Response(response.body as ReadableStream | null, { status, statusText, headers: [...response.headers] });
  };

  async close(): Promise<void> {
    await Promise.allSettled([this.direct, this.socket, this.proxy].map((agent) => agent?.destroy()));
  }
}
