import { isDeepStrictEqual } from 'node:util';
import type { JsonObject, ToolDefinition } from '../../protocol/tools.ts';
import type { Supervisor } from '../mcp/supervisor.ts';
import type { ServerTools } from '../mcp/types.ts';
import { estimateTokens } from '../ollama/tokens.ts';
import type { BuiltinTool, PreparedCall } from '../workspace/tool.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { CALL_TOOL, FIND_TOOLS, READ_MORE, readPage } from './meta-tools.ts';
import type { Candidate } from './selection/candidate.ts';
import { describeServers } from './selection/overview.ts';
import { ToolSelector, type Selection, type SelectionQuery } from './selection/selector.ts';
import { isSmallTalk } from './selection/small-talk.ts';
import { mayBeAboutFiles } from './selection/workspace-files.ts';
import { fromBuiltin, fromServer, type RunContext, type Tool } from './tool.ts';

interface ToolQuery extends SelectionQuery {
  /** The model is easily led astray, and can be given a missing tool later. */
  small?: boolean;
}

export interface Offer {
  tools: ToolDefinition[];
  /** Those that the message plainly calls for. */
  fitting: ToolDefinition[];
  pointsAtServer?: boolean;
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

  /** The tools to offer for a message. The usual ones come first, where the cache keeps them. */
  async choose(query: ToolQuery, signal: AbortSignal): Promise<Offer> {
    if (isSmallTalk(query.text)) return { tools: [], fitting: [] };
    const selection = query.text.trim() ? await this.selector.select(query, signal) : undefined;
    const chosen = selection ? this.likeliestInFull(selection, query.budgetTokens) : [];
    // For a mere look at files none is likeliest. There a server's `head` and `tail` make it miss part of a file.
    const readsWhole = query.small && !selection?.likeliest.length;
    const candidates = chosen.map((tool) =>
      readsWhole && /read.*file/i.test(tool.name) ? withoutOptions(tool) : tool,
    );
    const { tools } = this.workspace;
    const always = this.definitionsOf(tools.filter(({ wantedFor }) => !wantedFor));
    const askedFor = tools.filter(({ wantedFor }) => wantedFor?.(query.text));
    const wanted = this.definitionsOf(
      tools.filter((tool) => askedFor.includes(tool) || (tool.wantedFor && query.lastUsed.includes(tool.name))),
    );
    const meta = query.sparing ? [] : [FIND_TOOLS, CALL_TOOL];
    // Given the choice, a small model searches the files for what a server holds.
    const forServers = query.sparing || (query.small && selection?.confident && !wanted.length);
    const offered =
      forServers && candidates.length && !selection?.aboutFiles
        ? [...meta, ...wanted.filter(({ name }) => name === 'fetch_url'), ...candidates]
        : [...(query.sparing ? always.map(withoutOptions) : always), ...meta, ...wanted, ...candidates];
    const fitting = [
      ...this.definitionsOf(askedFor),
      ...(selection?.confident && selection.likeliest.length ? candidates : []),
    ];
    return { tools: offered, fitting, pointsAtServer: selection?.pointsAtServer };
  }

  /** Whether a model that has seen `seen` has no need of `wanted`. */
  covers(seen: ToolDefinition, wanted: ToolDefinition): boolean {
    if (seen.name !== wanted.name) return false;
    return isDeepStrictEqual(seen, wanted) || isDeepStrictEqual(seen, this.tools.get(seen.name)?.inFull?.());
  }

  /** Nothing for a path that cannot be read. */
  async prepareRead(path: string, signal: AbortSignal): Promise<PreparedCall | undefined> {
    const read = this.workspace.tools.find(({ name }) => name === 'read_file');
    return read?.prepare({ path }, { signal, userTexts: [], maxChars: 0 }).catch(() => undefined);
  }

  private likeliestInFull({ candidates, likeliest }: Selection, budgetTokens = Infinity): ToolDefinition[] {
    let room = budgetTokens - candidates.reduce((sum, { tokens }) => sum + tokens, 0);
    return candidates.map((candidate) => {
      const full = likeliest.includes(candidate) && this.tools.get(candidate.definition.name)?.inFull?.();
      return full && (room -= costOf(full) - candidate.tokens) >= 0 ? full : candidate.definition;
    });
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
