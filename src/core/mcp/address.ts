import { unescape } from 'node:querystring';
import type { RemoteTransport } from '../config/types.ts';

export interface Address {
  url: URL;
  /** For this server's origin alone. Names are in lower case. */
  headers: Record<string, string>;
  socketPath?: string;
}

export function isLoopback({ hostname }: URL): boolean {
  return /^(localhost|.+\.localhost|127\.\d+\.\d+\.\d+|0\.0\.0\.0|\[::1\])$/.test(hostname);
}

/** Takes apart the forms that `fetch` refuses: a password in the URL, and VS Code's unix:// and pipe://. */
export function toAddress({ url: written, headers: writtenHeaders }: RemoteTransport): Address {
  const url = new URL(written);
  const headers = Object.fromEntries(
    Object.entries(writtenHeaders).map(([name, value]) => [name.toLowerCase(), value]),
  );
  if (url.username || url.password) {
    const pair = unescape(`${url.username}:${url.password}`);
    headers.authorization ??= `Basic ${Buffer.from(pair).toString('base64')}`;
    url.username = url.password = '';
  }
  if (url.protocol !== 'unix:' && url.protocol !== 'pipe:') return { url, headers };
  const file = unescape(url.pathname);
  const socketPath = url.protocol === 'pipe:' ? `\\\\.${file.replaceAll('/', '\\')}` : file;
  return { url: new URL(url.hash.slice(1) || '/', 'http://localhost'), headers, socketPath };
}
