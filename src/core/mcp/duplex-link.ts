import type { Client, JSONRPCMessage, Transport } from '@modelcontextprotocol/client';
import { messageOf, type Problem } from '../../protocol/problem.ts';
import type { Attach, Link } from './link.ts';
import { failedReply, idAtEnds, readLine, REPLY_TOO_LARGE } from './messages.ts';

/** One two-way stream of messages: a process's pipes, or a WebSocket. */
export interface Channel {
  readonly ended: Promise<Problem>;
  onLine?: (line: string, tooLong: boolean) => void;
  write(line: string): void;
  /** Takes output that is not part of the protocol. */
  note(line: string): void;
  lastOutput?(): string | undefined;
  stop(): Promise<void>;
}

/** Closing it leaves the channel open, so that a second handshake needs no second process. */
function transportOver(channel: Channel): Transport {
  const deliver = (message: JSONRPCMessage): void => {
    try {
      transport.onmessage?.(message);
    } catch (error) {
      // Thrown from a stream's listener, it would end the host.
      transport.onerror?.(error as Error);
    }
  };
  const onLine = (line: string, tooLong: boolean): void => {
    const id = tooLong ? idAtEnds(line) : undefined;
    if (id !== undefined) return deliver(failedReply(id, REPLY_TOO_LARGE));
    const { messages, noise } = tooLong ? { messages: [], noise: line } : readLine(line);
    if (noise) channel.note(noise);
    messages.forEach(deliver);
  };
  const transport: Transport = {
    start: async () => void (channel.onLine = onLine),
    send: async (message) => channel.write(JSON.stringify(message)),
    close: async () => transport.onclose?.(),
  };
  return transport;
}

export function duplexLink(channel: Channel): Link {
  return {
    ended: channel.ended,
    lastOutput: () => channel.lastOutput?.(),
    close: () => channel.stop(),
    // `initialize` goes first because every server answers it, whereas the newer probe makes some exit and others
    // stay silent. A server of 2026-07-28 alone refuses it, and is probed then.
    async handshake(attach: Attach): Promise<Client> {
      try {
        return await attach(transportOver(channel), false);
      } catch (error) {
        const wasRefused = typeof (error as { code?: unknown }).code === 'number';
        if (!wasRefused) throw error;
        channel.note(`It refused "initialize": ${messageOf(error)}`);
        return attach(transportOver(channel), true);
      }
    },
  };
}
