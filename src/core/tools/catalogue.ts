import type { JsonObject, ToolDefinition, ToolOutput } from '../../protocol/tools.ts';
import { fingerprint } from '../config/fingerprint.ts';
import type { Supervisor } from '../mcp/supervisor.ts';
import type { ServerTool, ServerTools } from '../mcp/types.ts';
import { estimateTokens } from '../ollama/tokens.ts';
import type { BuiltinTool, CallContext, PreparedCall } from '../workspace/tool.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { restoreNeutralised } from './calls/control-tokens.ts';
import { CALL_TOOL, FIND_TOOLS, READ_MORE, readPage } from './meta-tools.ts';
import { lowerTool } from './schema/lower.ts';
import { describeServers } from './selection/overview.ts';
import { ToolSelector, type Candidate, type SelectionQuery } from './selection/selector.ts';
import { isSmallTalk } from './selection/small-talk.ts';
import { mayBeAboutFiles } from './selection/workspace-files.ts';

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
  /** As its author wrote it: arguments are checked against this one. */
  inputSchema: JsonObject;
  readOnly: boolean;
  prepare(args: JsonObject, context: RunContext): Promise<PreparedCall>;
}

interface ToolQuery extends SelectionQuery {
  /** The model calls a tool that it is given later as well as one at the top, so the file tools can wait. */
  lateToolsWork?: boolean;
}

export type Embedding = ConstructorParameters<typeof ToolSelector>[1];

const OVERVIEW_TOKENS = 120;
const FRAME_TOKENS = 8;

export function costOf(definition: ToolDefinition): number {
  return estimateTokens(JSON.stringify(definition)) + FRAME_TOKENS;
}

/** Every tool that one profile can reach. */
export class Catalogue {
  readonly tools = new Map<string, Tool>();
  readonly overview: string;
  private readonly candidates: Candidate[] = [];
  private readonly selector: ToolSelector;

  constructor(
    private readonly workspace: Pick<Workspace, 'tools' | 'folders'>,
    lists: ServerTools[],
    servers: Pick<Supervisor, 'callTool'>,
    embedding?: Embedding,
  ) {
    for (const tool of [
      ...this.workspace.tools.map((builtin) => fromBuiltin(builtin, workspace.folders)),
      ...this.metaTools(),
    ]) {
      this.tools.set(tool.name, tool);
    }
    const names = [
      ...this.tools.keys(),
      CALL_TOOL.name,
      ...lists.flatMap(({ tools }) => tools.map(({ name }) => name)),
    ];
    const uses = new Map<string, number>();
    for (const name of names) uses.set(safeName(name), (uses.get(safeName(name)) ?? 0) + 1);
    for (const { server, about, tools } of lists) {
      for (const source of tools) {
        // The bare name costs fewer tokens and is the one that the server's own descriptions use.
        let name = safeName(uses.get(safeName(source.name)) === 1 ? source.name : `${server.id}__${source.name}`);
        while (this.tools.has(name)) name += '_';
        const tool = fromServer(name, source, servers);
        const { definition, originalName } = tool;
        this.tools.set(name, tool);
        const tokens = costOf(definition);
        this.candidates.push({
          definition,
          tokens,
          server: server.name,
          about,
          originalName,
          fullDescription: source.description,
        });
      }
    }
    this.selector = new ToolSelector(this.candidates, embedding);
    this.overview = this.candidates.length ? describeServers(this.candidates, OVERVIEW_TOKENS) : '';
  }

  /** The tools to offer for a message. Those that never change come first, where the cache keeps them. */
  async choose(query: ToolQuery, signal: AbortSignal): Promise<ToolDefinition[]> {
    if (isSmallTalk(query.text)) return [];
    const selection = query.text.trim() ? await this.selector.select(query, signal) : undefined;
    const candidates = selection?.candidates.map(({ definition }) => definition) ?? [];
    const { tools } = this.workspace;
    const always = this.definitionsOf(tools.filter(({ wantedFor }) => !wantedFor));
    const wanted = this.definitionsOf(
      tools.filter(({ name, wantedFor }) => wantedFor && (wantedFor(query.text) || query.lastUsed.includes(name))),
    );
    const meta = query.sparing ? [] : [FIND_TOOLS, CALL_TOOL];
    // Given the choice, a small model searches the files for what a server holds.
    const forServers = query.sparing || (query.lateToolsWork && selection?.confident && !wanted.length);
    if (forServers && candidates.length && !selection?.aboutFiles)
      return [...meta, ...wanted.filter(({ name }) => name === 'fetch_url'), ...candidates];
    return [...(query.sparing ? always.map(withoutOptions) : always), ...meta, ...wanted, ...candidates];
  }

  async canRead(path: string, signal: AbortSignal): Promise<boolean> {
    const read = this.workspace.tools.find(({ name }) => name === 'read_file');
    return Boolean(await read?.prepare({ path }, { signal, userTexts: [], maxChars: 0 }).catch(() => undefined));
  }

  private definitionsOf(builtins: BuiltinTool[]): ToolDefinition[] {
    return builtins.flatMap(({ name }) => this.tools.get(name)?.definition ?? []);
  }

  private metaTools(): Tool[] {
    const meta = (
      definition: ToolDefinition,
      run: (args: JsonObject, context: RunContext) => Promise<string> | string,
    ): Tool => ({
      name: definition.name,
      originalName: definition.name,
      definition,
      inputSchema: definition.parameters,
      readOnly: true,
      prepare: async (args, context) => ({ run: async () => ({ text: await run(args, context) }) }),
    });
    return [
      meta(FIND_TOOLS, ({ query }, context) => this.find(String(query), context)),
      meta(READ_MORE, ({ id, offset }, { texts, maxChars }) => readPage(texts, String(id), Number(offset), maxChars)),
    ];
  }

  private async find(query: string, context: RunContext): Promise<string> {
    const builtins = this.definitionsOf(
      this.workspace.tools.filter(({ wantedFor = mayBeAboutFiles }) => wantedFor(query)),
    );
    const found = [
      ...builtins,
      ...(await this.selector.find(query, context.signal)).map(({ definition }) => definition),
    ];
    context.offer(found);
    if (!found.length) return 'No tool matches. Try other keywords, or answer without one.';
    return `Found: ${found.map(({ name }) => name).join(', ')}.`;
  }
}

/** A model that fills in every parameter does better without the optional ones. */
function withoutOptions(tool: ToolDefinition): ToolDefinition {
  const { properties, required } = tool.parameters as { properties: JsonObject; required?: string[] };
  if (!required?.length) return tool;
  return {
    ...tool,
    parameters: { ...tool.parameters, properties: Object.fromEntries(required.map((key) => [key, properties[key]])) },
  };
}

function safeName(name: string): string {
  return name.replace(/[^\w.-]/g, '_').slice(0, 100);
}

function fromBuiltin(builtin: BuiltinTool, folders: string[]): Tool {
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

function fromServer(name: string, source: ServerTool, servers: Pick<Supervisor, 'callTool'>): Tool {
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
  return { name, originalName: source.name, server: server.id, definition, inputSchema, readOnly, prepare };
}
