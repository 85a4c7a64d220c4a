import type { JsonObject, ToolDefinition, ToolOutput } from '../../protocol/tools.ts';
import { fingerprint } from '../config/fingerprint.ts';
import type { Supervisor } from '../mcp/supervisor.ts';
import type { ServerTool } from '../mcp/types.ts';
import type { BuiltinTool, CallContext, PreparedCall } from '../workspace/tool.ts';
import { restoreNeutralised } from './calls/control-tokens.ts';
import { DETAILS, FULL_DETAIL } from './schema/detail.ts';
import { lowerTool } from './schema/lower.ts';

export interface RunContext extends CallContext {
  /** Every result and attachment of the chat, by id. */
  texts: ReadonlyMap<string, string>;
  onProgress(message: string): void;
  /** Shows these tools to the model from its next step on. */
  offer(tools: ToolDefinition[]): void;
}

/** A tool of any origin, under a name that is unique in its catalogue. */
export interface Tool {
  name: string;
  originalName: string;
  server?: string;
  definition: ToolDefinition;
  /** With its descriptions whole, unless they are very long. */
  inFull?(): ToolDefinition;
  /** As its author wrote it: arguments are checked against this one. */
  inputSchema: JsonObject;
  readOnly: boolean;
  prepare(args: JsonObject, context: RunContext): Promise<PreparedCall>;
}

export function fromBuiltin(builtin: BuiltinTool, folders: string[]): Tool {
  const { name, description, inputSchema, readOnly } = builtin;
  const definition = lowerTool(name, description, inputSchema);
  const prepare = async (args: JsonObject, context: RunContext): Promise<PreparedCall> => {
    // The model saw the file with its control tokens disarmed, and quotes it that way.
    const restored = Object.entries(args).map(([key, value]) => [
      key,
      typeof value === 'string' ? restoreNeutralised(value) : value,
    ]);
    const prepared = await builtin.prepare(Object.fromEntries(restored) as JsonObject, context);
    const { approval } = prepared;
    const scope = approval?.scope && `${approval.scope} in ${folders.join(', ')}`;
    return { run: () => prepared.run(), approval: approval && { ...approval, scope } };
  };
  return { name, originalName: name, definition, inputSchema, readOnly, prepare };
}

export function fromServer(name: string, source: ServerTool, servers: Pick<Supervisor, 'callTool'>): Tool {
  const { server, description, inputSchema, annotations } = source;
  const readOnly = annotations?.readOnlyHint === true;
  const prepare = async (args: JsonObject, { signal, onProgress }: RunContext): Promise<PreparedCall> => {
    const run = (): Promise<ToolOutput> => servers.callTool(source, args, { signal, onProgress });
    if (readOnly && annotations.openWorldHint === false) return { run };
    const reason = `This tool of ${server.name} may ${readOnly ? 'send data elsewhere' : 'change things'}.`;
    // A standing approval lapses with any change to the tool or to what its server runs.
    const version = fingerprint([server.fingerprint, source.name, description, inputSchema, annotations]);
    return { run, approval: { reason, scope: `of ${server.id} (${version})` } };
  };
  const definition = lowerTool(name, description, inputSchema);
  const inFull = (): ToolDefinition => lowerTool(name, description, inputSchema, [FULL_DETAIL, ...DETAILS]);
  return { name, originalName: source.name, server: server.id, definition, inFull, inputSchema, readOnly, prepare };
}
