import { setMaxListeners } from 'node:events';
import type { Transport } from '../config/types.ts';
import type { Connection } from './connection.ts';
import { Deadlines } from './deadlines.ts';
import { duplexLink } from './duplex-link.ts';
import type { Link } from './link.ts';
import type { ConnectionContext } from './types.ts';

async function openLink(transport: Transport, context: ConnectionContext, deadlines: Deadlines): Promise<Link> {
  if (transport.type === 'stdio') {
    const { ServerProcess } = await import('./server-process.ts');
    return duplexLink(await ServerProcess.start(transport, context));
  }
  if (transport.type === 'websocket') {
    const { openWebSocket } = await import('./websocket.ts');
    return duplexLink(openWebSocket(transport, context));
  }
  const { HttpLink } = await import('./http-link.ts');
  return new HttpLink(transport, context, deadlines);
}

/** `onLink` gets the link as soon as there is one: its closing is the caller's job, also when this fails. */
export async function connect(
  transport: Transport,
  context: ConnectionContext,
  onLink: (link: Link) => void,
): Promise<Connection> {
  setMaxListeners(0, context.signal);
  const deadlines = new Deadlines(context.server.timeoutMs);
  const link = await openLink(transport, context, deadlines);
  onLink(link);
  // Only now, so that the SDK loads while the server's process is starting.
  const { Connection } = await import('./connection.ts');
  context.signal.throwIfAborted();
  const connection = new Connection(link, context, deadlines);
  await connection.open();
  return connection;
}
