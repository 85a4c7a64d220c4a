import type { JSONRPCMessage, Transport, TransportSendOptions } from '@modelcontextprotocol/client';
import { failedReply, REPLY_LOST } from './messages.ts';
import { repairResult } from './repair.ts';

/** Stands between the SDK and any transport, so that each request gets one reply, and one that the SDK accepts. */
export class TolerantTransport implements Transport {
  onmessage?: Transport['onmessage'];
  onclose?: () => void;
  onerror?: (error: Error) => void;
  readonly hasPerRequestStream?: boolean;
  /** The method of each unanswered request, by its id as text, which is how some servers return it. */
  private readonly waiting = new Map<string, string>();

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
    if (!('method' in message && 'id' in message)) {
      const isCancellation = 'method' in message && message.method === 'notifications/cancelled';
      if (isCancellation) this.waiting.delete(String(message.params?.requestId));
      return this.inner.send(message, options);
    }
    const key = String(message.id);
    this.waiting.set(key, message.method);
    options?.requestSignal?.addEventListener('abort', () => this.waiting.delete(key));
    // Left alone, the SDK would wait out the timeout on a stream that has been cut.
    const onRequestStreamEnd = (): void => {
      if (this.waiting.has(key)) this.receive(failedReply(message.id, REPLY_LOST));
    };
    try {
      await this.inner.send(message, { onRequestStreamEnd, ...options });
    } catch (error) {
      this.waiting.delete(key);
      throw error;
    }
  }

  private receive(message: JSONRPCMessage): void {
    if ('method' in message) {
      const isProgress = message.method === 'notifications/progress';
      if (!isProgress || this.waiting.has(String(message.params?.progressToken))) this.onmessage?.(message);
      return;
    }
    const key = String(message.id);
    const method = this.waiting.get(key);
    const reason = 'error' in message ? `: ${message.error.message}` : '.';
    if (!method) return this.log(`Ignored a reply that no request is waiting for${reason}`);
    this.waiting.delete(key);
    this.onmessage?.(
      'result' in message ? { ...message, result: repairResult(method, message.result, this.log) } : message,
    );
  }
}
