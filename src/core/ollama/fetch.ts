import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { explainResponse, explainUnreachable } from './errors.ts';

/**
 * The fetch for one request of the `ollama` package. The global one dies after 300 s, VS Code overrides any cure for
 * that, and the package cannot abort before the first byte. Failures are explained here, because the package would
 * print some of them on stdout.
 */
export function fetchFor(base: string, signal: AbortSignal): typeof fetch {
  return async (url, init = {}) => {
    const { request } = base.startsWith('https:') ? await import('node:https') : await import('node:http');
    const outgoing = request(String(url), {
      method: init.method,
      headers: init.headers as Record<string, string>,
      signal,
    });
    // An abort in mid-body is reported here too; the reader of the body deals with it.
    outgoing.on('error', () => undefined).end(init.body);
    const [incoming] = (await once(outgoing, 'response').catch((error: NodeJS.ErrnoException) => {
      signal.throwIfAborted();
      throw explainUnreachable(base, error);
    })) as [IncomingMessage];
    const status = incoming.statusCode ?? 0;
    if (status !== 200 || incoming.headers['content-type']?.includes('html')) {
      throw explainResponse(base, status, await text(incoming));
    }
    return new Response(Readable.toWeb(incoming) as ReadableStream);
  };
}
