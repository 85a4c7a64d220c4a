import MiniSearch from 'minisearch';
import { stemmer } from 'stemmer';
import type { ToolDefinition } from '../../../protocol/tools.ts';
import { isSmallTalk } from './small-talk.ts';

export interface Candidate {
  /** Lowered. */
  definition: ToolDefinition;
  tokens: number;
  server: string;
  about: string;
  originalName: string;
  fullDescription: string;
}

export type Embed = (texts: string[], signal: AbortSignal) => Promise<number[][]>;

export interface SelectionQuery {
  text: string;
  /** The user's, oldest first. */
  earlierTexts: string[];
  /** Names called in the last turn that called any. */
  lastUsed: string[];
  /** A hard cap, for small windows. */
  budgetTokens?: number;
}

export class ToolSelector {
  private index?: MiniSearch;

  constructor(
    private readonly candidates: Candidate[],
    readonly embedding?: { model: string; embed: Embed; cacheFolder: string },
  ) {}

  async select(query: SelectionQuery, signal: AbortSignal): Promise<{ candidates: Candidate[]; confident: boolean }> {
    if (isSmallTalk(query.text)) return { candidates: [], confident: true };
    const found = await this.find(query.text, signal);
    const kept = this.candidates.filter((candidate) => query.lastUsed.includes(candidate.definition.name));
    let left = query.budgetTokens ?? 900;
    const candidates = [...new Set([...kept, ...found])].filter((candidate) => (left -= candidate.tokens) >= 0);
    return { candidates, confident: found.length > 0 };
  }

  async find(query: string, signal: AbortSignal, limit = 5): Promise<Candidate[]> {
    signal.throwIfAborted();
    if (!this.index) {
      this.index = new MiniSearch({ fields: ['name', 'text'], processTerm: stemmer });
      this.index.addAll(
        this.candidates.map((tool, id) => ({ id, name: tool.definition.name, text: tool.fullDescription })),
      );
    }
    return this.index
      .search(query.slice(0, 2000))
      .slice(0, limit)
      .flatMap(({ id }) => this.candidates[id] ?? []);
  }
}
