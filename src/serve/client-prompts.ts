import type { Server } from '@modelcontextprotocol/sdk/server/index.js';
import type { ElicitRequestFormParams, ElicitResult } from '@modelcontextprotocol/sdk/types.js';
import type { TrustRequest } from '../core/config/types.ts';
import type { UserPrompts } from '../core/host.ts';
import type { ElicitationAnswer, ElicitationRequest, SamplingRequest } from '../core/mcp/types.ts';
import { messageOf } from '../protocol/problem.ts';
import type { ApprovalRequest, Decision } from '../protocol/tools.ts';
import type { ServeOptions } from './options.ts';

type Form = ElicitRequestFormParams['requestedSchema'];

const NO_FIELDS: Form = { type: 'object', properties: {} };
const ANSWER_WITHIN_MS = 10 * 60_000;

/** Puts the core's questions to the client's user by elicitation. A client that cannot ask has said no. */
export class ClientPrompts implements UserPrompts {
  constructor(
    private readonly server: Server,
    private readonly options: ServeOptions,
  ) {}

  get canAsk(): boolean {
    return this.server.getClientCapabilities()?.elicitation?.form !== undefined;
  }

  async approve(request: ApprovalRequest, signal: AbortSignal): Promise<Decision> {
    if (this.options.isAllowed(request)) return 'once';
    const { name } = request.call;
    if (!this.canAsk) this.options.log(`${name} was refused, since this client cannot ask. See --allow ${name}.`);
    const allow = { type: 'string' as const, title: 'Allow', enum: request.choices, default: 'once' };
    const message = await this.options.describeApproval(request);
    const { action, content } = await this.ask(message, { type: 'object', properties: { allow } }, signal);
    const chosen = action === 'accept' ? (content?.allow ?? 'once') : 'deny';
    return request.choices.find((choice) => choice === chosen) ?? 'deny';
  }

  askTrust = async (requests: TrustRequest[]): Promise<boolean> =>
    this.options.trust ||
    this.confirm(requests.flatMap(({ file, lines }) => [`${file} wants to use:`, ...lines]).join('\n'));

  askCloud = (model: string): Promise<boolean> =>
    this.confirm(`${model} runs on Ollama's servers. Send prompts and tool results there?`);

  askSampling = async ({ server, system, messages }: SamplingRequest): Promise<boolean> =>
    this.options.yes ||
    this.confirm(`The server ${server} wants the model to answer:\n${JSON.stringify({ system, messages }, null, 2)}`);

  elicit = async (
    { server, message, schema, url }: ElicitationRequest,
    signal: AbortSignal,
  ): Promise<ElicitationAnswer> => {
    const text = `The server ${server} asks: ${message}${url ? `\nOpen ${url}` : ''}`;
    const { action, content } = await this.ask(text, (schema as Form | undefined) ?? NO_FIELDS, signal);
    return action === 'accept' ? { action, content } : { action };
  };

  private async confirm(message: string): Promise<boolean> {
    return (await this.ask(message, NO_FIELDS, this.options.signal)).action === 'accept';
  }

  private async ask(message: string, requestedSchema: Form, signal: AbortSignal): Promise<ElicitResult> {
    if (!this.canAsk) return { action: 'decline' };
    try {
      return await this.server.elicitInput({ message, requestedSchema }, { signal, timeout: ANSWER_WITHIN_MS });
    } catch (error) {
      this.options.log(`The client gave no answer: ${messageOf(error)}`);
      return { action: 'cancel' };
    }
  }
}
