import { WebSocket } from 'ws';
import type { Problem } from '../../protocol/problem.ts';
import type { RemoteTransport } from '../config/types.ts';
import { toAddress } from './address.ts';
import { waitAtMost } from './deadlines.ts';
import type { Channel } from './duplex-link.ts';
import { connectionLost, explain, httpProblem } from './failures.ts';
import { MESSAGE_BYTES } from './limits.ts';
import type { ConnectionContext } from './types.ts';

const GOODBYE_MS = 500;

/** The SDK's own WebSocket transport sends no headers, and needs a global that Node 20 lacks. */
export function openWebSocket(transport: RemoteTransport, { server, log }: ConnectionContext): Channel {
  const { url, headers } = toAddress(transport);
  const socket = new WebSocket(url, 'mcp', { headers, maxPayload: MESSAGE_BYTES });
  const opened = new Promise((resolve) => socket.once('open', resolve));
  const closed = new Promise((resolve) => socket.once('close', resolve));
  const channel: Channel = {
    ended: new Promise<Problem>((resolve) => {
      socket.on('unexpected-response', (_request, { statusCode = 0 }) => resolve(httpProblem(server.id, statusCode)));
      socket.on('error', (error) => resolve(explain(server.id, error)));
      socket.on('close', () => resolve(connectionLost(server.id)));
    }),
    write: (line) => void opened.then(() => socket.send(line)),
    note: log,
    async stop() {
      socket.close();
      await waitAtMost(GOODBYE_MS, closed);
      socket.terminate();
    },
  };
  socket.on('message', (data: Buffer) => channel.onLine?.(data.toString().trim(), false));
  return channel;
}
