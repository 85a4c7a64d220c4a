import type { Problem } from '../protocol/problem.ts';
import type { Setup } from './agent/context.ts';
import { previewRequest } from './agent/warm.ts';
import type { SetupRequest } from './chat/services.ts';
import type { Config } from './config/types.ts';
import type { Supervisor } from './mcp/supervisor.ts';
import type { ServerTools } from './mcp/types.ts';
import type { Models } from './models.ts';
import { OllamaClient } from './ollama/client.ts';
import { parseEndpoint } from './ollama/address.ts';
import { readModelInfo } from './ollama/model-info.ts';
import { Model, promptTokens } from './ollama/model.ts';
import { problemsOf } from './server-problems.ts';
import type { Settings } from './settings.ts';
import { Catalogue, costOf, type Embedding } from './tools/catalogue.ts';
import { lowerTool } from './tools/schema/lower.ts';
import type { Workspace } from './workspace/workspace.ts';

export interface ToolPreview {
  tools: { name: string; server?: string; tokens: number }[];
  promptTokens: number;
  totalTools: number;
}

interface Parts {
  models: Models;
  servers: Supervisor;
  workspace: Workspace;
  config(): Promise<Config>;
  settings(): Settings;
  patienceMs?: number;
}

const MAX_STEPS = 12;
// Loading a large model and reading a full window on a CPU can honestly take this long.
const PATIENCE_MS = 15 * 60_000;

/** Brings together the model, the tools and the instructions for a request. */
export class Setups {
  private readonly catalogues = new Map<string | undefined, { madeFrom: unknown[]; catalogue: Catalogue }>();
  private readonly reported = new Set<string>();

  constructor(private readonly parts: Parts) {}

  async prepare({ model: name, purpose, signal, emit }: SetupRequest): Promise<Setup> {
    const { models, servers, config } = this.parts;
    const profile = (await models.profileFor(name))?.name;
    const onLoading = (model: string): void => emit?.({ type: 'activity', activity: { kind: 'loading', model } });
    emit?.({ type: 'activity', activity: { kind: 'connecting' } });
    const [{ model }, lists] = await Promise.all([
      models.open(name, purpose === 'warm' ? 'never' : 'always', signal, onLoading),
      purpose === 'answer' ? [] : servers.listTools({ profile, start: purpose === 'turn', signal }),
    ]);
    const catalogue =
      purpose === 'answer'
        ? new Catalogue({ tools: [], folders: [] }, [], servers)
        : this.catalogue(profile, lists, lists.length ? await models.embedding(model) : undefined);
    const unread: Problem[] = [];
    const setup = await this.assemble(model, catalogue, (problem) => unread.push(problem));
    if (purpose === 'turn') {
      const statuses = servers.statuses().filter((server) => !server.profile || server.profile === profile);
      for (const problem of this.fresh([...(await config()).problems, ...statuses.flatMap(problemsOf), ...unread]))
        emit?.({ type: 'notice', problem });
    }
    return setup;
  }

  /** What a new chat would offer for this text. It needs no Ollama, and loads no chat model. */
  async previewTools(text: string, signal: AbortSignal): Promise<ToolPreview> {
    const { models, servers, settings } = this.parts;
    const profile = (await models.profileFor(undefined))?.name;
    const lists = await servers.listTools({ profile, start: true, signal });
    const model = new Model(
      new OllamaClient(parseEndpoint()),
      readModelInfo({ name: '' }, {}),
      { num_ctx: settings().window || 8192 },
      'off',
    );
    const catalogue = this.catalogue(profile, lists, undefined);
    const { prompt, offered } = await previewRequest(await this.assemble(model, catalogue), [], { text }, signal);
    return {
      tools: offered.map((tool) => ({
        name: tool.name,
        server: catalogue.tools.get(tool.name)?.server,
        tokens: costOf(tool),
      })),
      promptTokens: promptTokens(prompt),
      totalTools: lists.reduce((sum, { tools }) => sum + tools.length, this.parts.workspace.tools.length),
    };
  }

  async toolTokens(serverId: string): Promise<Record<string, number>> {
    const { servers, config } = this.parts;
    const profile = (await config()).servers.find(({ id }) => id === serverId)?.profile;
    const tools =
      (await servers.listTools({ profile, start: false })).find(({ server }) => server.id === serverId)?.tools ?? [];
    return Object.fromEntries(
      tools.map(({ name, description, inputSchema }) => [name, costOf(lowerTool(name, description, inputSchema))]),
    );
  }

  private async assemble(model: Model, catalogue: Catalogue, onUnread?: (problem: Problem) => void): Promise<Setup> {
    const { workspace, settings, patienceMs = PATIENCE_MS } = this.parts;
    const { systemPrompt, messageWindow, maxSteps } = settings();
    const instructions = {
      user: systemPrompt,
      workspace: await workspace.instructions(onUnread),
      servers: catalogue.overview,
      messageWindow,
    };
    return { model, catalogue, instructions, patienceMs, maxSteps: maxSteps || MAX_STEPS };
  }

  /** Lowering and indexing are done again only when a list has changed. */
  private catalogue(profile: string | undefined, lists: ServerTools[], embedding: Embedding): Catalogue {
    const madeFrom = [embedding?.model, ...lists.map(({ tools }) => tools)];
    const known = this.catalogues.get(profile);
    if (known?.madeFrom.length === madeFrom.length && known.madeFrom.every((part, index) => part === madeFrom[index]))
      return known.catalogue;
    const catalogue = new Catalogue(this.parts.workspace, lists, this.parts.servers, embedding);
    this.catalogues.set(profile, { madeFrom, catalogue });
    return catalogue;
  }

  /** Each problem is told once, and again only if it has gone and come back. */
  private fresh(problems: Problem[]): Problem[] {
    const fresh = problems.filter((problem) => !this.reported.has(JSON.stringify(problem)));
    this.reported.clear();
    for (const problem of problems) this.reported.add(JSON.stringify(problem));
    return fresh;
  }
}
