import type { LookupAddress } from 'node:dns';
import { once } from 'node:events';
import type { LookupFunction } from 'node:net';
import { Agent, fetch, type Response } from 'undici';
import { fail, messageOf, ProblemError } from '../../../protocol/problem.ts';
import { MEGABYTE } from '../../config/config-file.ts';
import { webAddress } from './address.ts';
import { checkedAddresses, type Reach } from './guard.ts';

const MAX_BYTES = 10 * MEGABYTE;
const MAX_REDIRECTS = 5;
const TIMEOUT_MS = 20_000;
const HEADERS = { 'user-agent': 'Pannier', accept: 'text/html, text/*;q=0.9, */*;q=0.5' };

export interface DownloadOptions extends Reach {
  signal: AbortSignal;
  /** Whether the consent that was given covers where a redirect leads. */
  mayFollow(url: URL): boolean;
  timeoutMs?: number;
}

interface Download {
  url: URL;
  contentType: string;
  bytes: Buffer;
}

export async function download(url: URL, options: DownloadOptions): Promise<Download> {
  const { timeoutMs = TIMEOUT_MS } = options;
  const timeout = AbortSignal.timeout(timeoutMs);
  const signal = AbortSignal.any([options.signal, timeout]);
  const pinned = new Map<string, LookupAddress[]>();
  let addresses: LookupAddress[] = [];
  const lookup: LookupFunction = (_hostname, _options, answer) => answer(null, addresses);
  const dispatcher = new Agent({ connect: { lookup }, autoSelectFamily: true });
  try {
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      signal.throwIfAborted();
      // A lookup cannot be cancelled, only left behind.
      const stopped = once(signal, 'abort').then(() => []);
      addresses = pinned.get(url.host) ?? (await Promise.race([checkedAddresses(url, options), stopped]));
      pinned.set(url.host, addresses);
      const response = await fetch(url, { dispatcher, signal, redirect: 'manual', headers: HEADERS });
      const location = response.status >= 300 && response.status < 400 && response.headers.get('location');
      if (!location)
        return { url, contentType: response.headers.get('content-type') ?? '', bytes: await bodyOf(response, url) };
      await response.body?.cancel();
      url = webAddress(new URL(location, url).href);
      if (!options.mayFollow(url)) {
        fail('page-moved', 'That page has moved to another site.', `Call fetch_url with ${url.href} to read it.`);
      }
    }
    return fail('page-unavailable', `${url.host} redirects more than ${MAX_REDIRECTS} times.`, 'Try another address.');
  } catch (error) {
    options.signal.throwIfAborted();
    if (error instanceof ProblemError) throw error;
    if (timeout.aborted)
      fail('page-timeout', `${url.host} took more than ${timeoutMs / 1000} seconds.`, 'Try again later.');
    const detail = messageOf((error instanceof Error && error.cause) || error);
    return fail('page-unreachable', `${url.host} cannot be reached.`, 'Check the address and the network.', { detail });
  } finally {
    await dispatcher.destroy();
  }
}

async function bodyOf(response: Response, url: URL): Promise<Buffer> {
  if (!response.ok)
    fail('page-unavailable', `${url.host} answered with HTTP ${response.status}.`, 'Check the address.');
  const chunks: Uint8Array[] = [];
  let size = 0;
  // Counted after decompression, which is where a small download can grow without end.
  for await (const chunk of response.body ?? []) {
    size += chunk.length;
    if (size > MAX_BYTES)
      fail('page-too-large', `That page is larger than ${MAX_BYTES / MEGABYTE} MB.`, 'Try a smaller page.');
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
