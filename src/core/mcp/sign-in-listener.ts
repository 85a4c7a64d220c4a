import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';

/** VS Code's, so that a client id which was registered for it works here too. */
const USUAL_PORT = 33418;

export interface SignInListener {
  redirectUrl: string;
  state: string;
  /** The query that the browser came back with. */
  answer: Promise<URLSearchParams>;
  close(): void;
}

/** Waits on loopback for the browser's return. A request without this sign-in's `state` changes nothing. */
export async function listenForSignIn(): Promise<SignInListener> {
  const state = randomBytes(24).toString('base64url');
  const server = createServer();
  const answer = new Promise<URLSearchParams>((resolve) =>
    server.on('request', ({ url = '' }, response) => {
      const query = new URLSearchParams(url.slice(url.indexOf('?') + 1));
      const isOurs = query.get('state') === state;
      response.writeHead(isOurs ? 200 : 400, { 'content-type': 'text/plain; charset=utf-8', connection: 'close' });
      response.end(isOurs ? 'You can close this tab and go back to Pannier.' : 'Pannier did not ask for this.');
      if (isOurs) response.on('close', () => resolve(query));
    }),
  );
  const listen = (port: number): Promise<unknown> => once(server.listen(port, '127.0.0.1'), 'listening');
  await listen(USUAL_PORT).catch(() => listen(0));
  return {
    redirectUrl: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    state,
    answer,
    close: () => server.close().closeAllConnections(),
  };
}
