import type { ToolDefinition } from '../../protocol/tools.ts';
import { lastUsedTools } from '../prompt/history.ts';
import { buildPrompt, type Built } from '../prompt/request.ts';
import { READ_MORE } from '../tools/meta-tools.ts';
import type { TurnContext } from './context.ts';

type Offering = Pick<TurnContext, 'model' | 'catalogue' | 'instructions' | 'history' | 'emit' | 'signal'>;

const TOOLS_SHARE = 0.22;

/** The tools for the message that the history ends with. */
export function chooseTools({ model, catalogue, history, signal }: Offering): Promise<ToolDefinition[]> {
  const past = history();
  const query = {
    text: past.userTexts.at(-1) ?? '',
    earlierTexts: past.userTexts.slice(-6, -1),
    lastUsed: lastUsedTools(past),
    budgetTokens: model.window * TOOLS_SHARE,
    sparing: model.callsOnly,
  };
  return catalogue.choose(query, signal);
}

/** Builds the next request, first offering each wanted tool that the model cannot see as it now is. */
export function buildOffering(context: Offering, wanted: ToolDefinition[]): Built {
  const build = (): Built => buildPrompt(context.history(), context.model, context.instructions, true);
  let built = build();
  // New tools take room, which can mask others or cut a result, so once more is not always enough.
  for (let round = 0; round < 2 && wanted.length; round++) {
    const seen = new Set(built.offered.map((tool) => JSON.stringify(tool)));
    const needed = new Map([...wanted, ...(built.shortened.size ? [READ_MORE] : [])].map((tool) => [tool.name, tool]));
    const tools = [...needed.values()].filter((tool) => !seen.has(JSON.stringify(tool)));
    if (!tools.length) break;
    context.emit({ type: 'tools-offered', tools });
    built = build();
  }
  return built;
}
