import type { JSONRPCMessage, Transport, TransportSendOptions } from '@modelcontextprotocol/client';
import { failedReply, REPLY_LOST } from './messages.ts';
import { repairResult } from './repair.ts';

/** Stands between the SDK and any transport, so that each request gets one reply, and one that the SDK accepts. */
export class TolerantTransport implements Transport {
  onmessage?: Transport['onmessage'];
  onclose?: () => void;
  onerror?: (error: Error) => void;
  readonly hasPerRequestStream?: boolean;
  /** The method of each unanswered request. The SDK's probes and subscriptions, whose ids are text, pass untouched. */
  private readonly waiting = new Map<number, string>();

  constructor(
    private readonly inner: Transport,
    private readonly log: (line: string) => void,
  ) {
    this.hasPerRequestStream = inner.hasPerRequestStream;
    inner.onmessage = (message) => this.receive(message);
    inner.onclose = () => this.onclose?.();
    inner.onerror = (error) => this.onerror?.(error);
  }

  get sessionId(): string | undefined {
    return this.inner.sessionId;
  }

  setProtocolVersion(version: string): void {
    this.inner.setProtocolVersion?.(version);
  }

  start(): Promise<void> {
    return this.inner.start();
  }

  close(): Promise<void> {
    return this.inner.close();
  }

  async send(message: JSONRPCMessage, options?: TransportSendOptions): Promise<void> {
    if (!('method' in message && 'id' in message && typeof message.id === 'number')) {
      return this.inner.send(message, options);
    }
    const { id, method } = message;
    this.waiting.set(id, method);
    // Left alone, the SDK would wait out the timeout on a stream that has been cut.
    const onRequestStreamEnd = (): void => {
      if (this.waiting.has(id)) this.receive(failedReply(id, REPLY_LOST));
    };
    try {
      await this.inner.send(message, { ...options, onRequestStreamEnd });
    } catch (error) {
      this.waiting.delete(id);
      throw error;
    }
  }

  private receive(message: JSONRPCMessage): void {
    const id = 'method' in message ? NaN : Number(message.id);
    if (Number.isNaN(id)) return this.onmessage?.(message);
    const method = this.waiting.get(id);
    if (!method) return this.log(`Ignored a reply to request ${id}, which is not waiting for one.`);
    this.waiting.delete(id);
    this.onmessage?.(
      'result' in message ? { ...message, result: repairResult(method, message.result, this.log) } : message,
    );
  }
}
