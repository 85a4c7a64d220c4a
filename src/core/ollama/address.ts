import { isIPv6 } from 'node:net';
import { unescape } from 'node:querystring';
import { fail } from '../../protocol/problem.ts';

export interface Endpoint {
  url: string;
  headers: Record<string, string>;
}

const DEFAULT_PORT = '11434';
// A server listens on these, but a client cannot dial them on every system.
const DIALLED_AS: Record<string, string> = { '0.0.0.0': '127.0.0.1', '[::]': '[::1]' };

/** Reads an address in any form that Ollama takes for `OLLAMA_HOST`. A login in it becomes a header. */
export function parseEndpoint(written = ''): Endpoint {
  const text = written.trim().replace(/^["']|["']$/g, '');
  const whole = text.includes('://') ? text : `http://${withPort(text)}`;
  const url = URL.canParse(whole) && new URL(whole);
  if (!url || !/^https?:$/.test(url.protocol)) {
    const shown = text.replace(/[^/]*@/, '');
    fail('ollama-address', `"${shown}" is not an Ollama address.`, 'Write it like http://127.0.0.1:11434.');
  }
  url.hostname = DIALLED_AS[url.hostname] ?? url.hostname;
  const login = url.username && unescape(`${url.username}:${url.password}`);
  return {
    url: url.origin + url.pathname.replace(/(\/api|\/v1)?\/*$/, ''),
    headers: login ? { Authorization: `Basic ${Buffer.from(login).toString('base64')}` } : {},
  };
}

export function isThisMachine(url: string): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(new URL(url).hostname);
}

function withPort(text: string): string {
  if (isIPv6(text)) return `[${text}]:${DEFAULT_PORT}`;
  if (/^:?\d*$/.test(text)) return `127.0.0.1:${text.replace(':', '') || DEFAULT_PORT}`;
  return text.replace(/^[^/]*/, (host) => (/:\d+$/.test(host) ? host : `${host}:${DEFAULT_PORT}`));
}
