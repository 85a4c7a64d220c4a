import {
  LOG_LEVEL_META_KEY,
  UrlElicitationRequiredError,
  type Client,
  type Progress,
  type RequestOptions,
  type Tool,
} from '@modelcontextprotocol/client';
import type { Attachment, UserMessage } from '../../protocol/events.ts';
import { ProblemError, type Problem } from '../../protocol/problem.ts';
import type { JsonObject, ToolOutput } from '../../protocol/tools.ts';
import { createClient, elicit } from './client.ts';
import { NEVER_MS, TimedOut, type Deadlines } from './deadlines.ts';
import { explain, isRefusal } from './failures.ts';
import { SessionLost, type Attach, type Link } from './link.ts';
import { ListWatcher } from './list-watcher.ts';
import { toAttachments, toToolOutput, toUserMessage } from './results.ts';
import { TolerantTransport } from './tolerant-transport.ts';
import type { CallOptions, ConnectionContext, ListedTool } from './types.ts';

function describeProgress({ progress, total, message }: Progress): string {
  const share = total ? `${Math.round((100 * progress) / total)}%` : '';
  return [message, share].filter(Boolean).join(' · ') || `Step ${progress}`;
}

/** One MCP session over a link. It fails with a `ProblemError`, a `SessionLost`, or the reason of the caller's signal. */
export class Connection {
  private client!: Client;
  private lists!: ListWatcher;
  private transport?: TolerantTransport;
  private readonly requests = new Set<Promise<unknown>>();
  private ending?: Problem;

  constructor(
    private readonly link: Link,
    private readonly context: ConnectionContext,
    private readonly deadlines: Deadlines,
  ) {
    void link.ended.then((problem) => this.end(problem));
    const message = `The server "${context.server.id}" was stopped.`;
    context.signal.addEventListener('abort', () => this.end({ code: 'server-stopped', message, remedy: 'Try again.' }));
  }

  async open(): Promise<void> {
    const { link, context, deadlines } = this;
    const attach: Attach = async (transport, probe) => {
      if (this.ending) throw new ProblemError(this.ending);
      const client = (this.client = createClient(context, deadlines, probe));
      this.transport = new TolerantTransport(transport, context.log);
      await client.connect(this.transport, { timeout: NEVER_MS });
      return client;
    };
    try {
      const ended = link.ended.then((problem) => Promise.reject(new ProblemError(problem)));
      await deadlines.run(() => Promise.race([link.handshake(attach), ended]), context.signal);
      this.lists = new ListWatcher(this.client, context, deadlines);
      await this.lists.start();
      context.log(`Connected, on protocol revision ${this.client.getNegotiatedProtocolVersion()}.`);
    } catch (error) {
      throw this.failure(error);
    }
  }

  async callTool(tool: ListedTool, args: JsonObject, { signal, onProgress }: CallOptions): Promise<ToolOutput> {
    const { client, context } = this;
    // From 2026-07-28 a server logs only for a request that asks it to.
    const wantsLogs = client.getProtocolEra() === 'modern' && client.getServerCapabilities()?.logging;
    const params = { name: tool.name, arguments: args, ...(wantsLogs && { _meta: { [LOG_LEVEL_META_KEY]: 'info' } }) };
    const output = await this.request(signal, async (options, extend) => {
      const onprogress = (progress: Progress): void => {
        extend();
        onProgress(context.redact(describeProgress(progress)));
      };
      try {
        const result = await client.callTool(params, { ...options, onprogress, toolDefinition: tool as Tool });
        return toToolOutput(result, context.redact);
      } catch (error) {
        if (!isRefusal(error)) throw error;
        const text = error instanceof UrlElicitationRequiredError ? await this.openPages(error, signal) : error.message;
        return toToolOutput({ content: [{ type: 'text', text }], isError: true }, context.redact);
      }
    });
    await this.lists.settle();
    return output;
  }

  async getPrompt(name: string, args: Record<string, string>, signal?: AbortSignal): Promise<UserMessage> {
    const prompt = await this.request(signal, (options) => this.client.getPrompt({ name, arguments: args }, options));
    return toUserMessage(name, prompt, this.context.redact);
  }

  async readResource(uri: string, signal?: AbortSignal): Promise<Attachment[]> {
    const resource = await this.request(signal, (options) => this.client.readResource({ uri }, options));
    return toAttachments(resource, this.context.redact);
  }

  /** Resolves when the requests now under way have ended. */
  async idle(): Promise<void> {
    await Promise.allSettled(this.requests);
  }

  private async openPages({ elicitations }: UrlElicitationRequiredError, outer: AbortSignal): Promise<string> {
    for (const page of elicitations) {
      const { action } = await this.deadlines.whileAsking((signal) => elicit(page, this.context, signal), outer);
      if (action !== 'accept') return 'The tool did not run: it needs a step in the browser, which the user declined.';
    }
    return 'The tool did not run yet: the user has a step to finish in the browser. Ask them to say when it is done.';
  }

  private async request<T>(
    outer: AbortSignal | undefined,
    send: (options: RequestOptions, extend: () => void) => Promise<T>,
  ): Promise<T> {
    const request = this.deadlines.run((signal, extend) => send({ signal, timeout: NEVER_MS }, extend), outer);
    this.requests.add(request);
    try {
      return await request;
    } catch (error) {
      outer?.throwIfAborted();
      const failure = this.failure(error);
      throw this.link.isSessionLost?.(error) ? new SessionLost(failure.problem) : failure;
    } finally {
      this.requests.delete(request);
    }
  }

  private failure(error: unknown): ProblemError {
    const problem = this.ending ?? explain(this.context.server.id, error);
    return new ProblemError(error instanceof TimedOut ? { ...problem, detail: this.link.lastOutput?.() } : problem);
  }

  /** Fails every request that is under way. */
  private end(problem: Problem): void {
    this.ending ??= problem;
    // The link goes first, since it may have a session to end.
    void this.link
      .close()
      .then(() => this.transport?.close())
      .catch(() => undefined);
  }
}
