import type { Client, Transport } from '@modelcontextprotocol/client';
import { ProblemError, type Problem } from '../../protocol/problem.ts';

/** A way to reach one server: a process, or an address. */
export interface Link {
  /** Resolves when the server has gone away. */
  readonly ended: Promise<Problem>;
  /** Settles the transport and the protocol revision. `attach` is called for each attempt. */
  handshake(attach: Attach): Promise<Client>;
  /** Whether the server refused a request, without running it, because it has forgotten the session. */
  isSessionLost?(error: unknown): boolean;
  lastOutput?(): string | undefined;
  /** Safe to call at any time, and more than once. */
  close(): Promise<void>;
}

/** Connects a new client; with `probe` it asks for revision 2026-07-28 first. */
export type Attach = (transport: Transport, probe: boolean) => Promise<Client>;

/** The request did not run, so it is safe to send it again on a new connection. */
export class SessionLost extends ProblemError {}
