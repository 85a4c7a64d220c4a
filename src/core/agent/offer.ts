import type { ToolDefinition } from '../../protocol/tools.ts';
import { isSmall } from '../ollama/model-info.ts';
import { lastUsedTools, type History } from '../prompt/history.ts';
import { buildPrompt, type Built } from '../prompt/request.ts';
import { costOf, type Offer } from '../tools/catalogue.ts';
import { CALL_TOOL, READ_MORE } from '../tools/meta-tools.ts';
import type { Setup, TurnContext } from './context.ts';

type Offering = Pick<TurnContext, 'model' | 'catalogue' | 'instructions' | 'history' | 'emit' | 'signal'>;

const TOOLS_SHARE = 0.22;
const HEAD_SHARE = 0.45;

/** The history without tools that this profile no longer has, and with no more at its top than this window can carry. */
export function withUsableTools(history: History, { catalogue, model }: Pick<Setup, 'catalogue' | 'model'>): History {
  const usable = (tools: ToolDefinition[]): ToolDefinition[] =>
    tools.filter(({ name }) => catalogue.tools.has(name) || name === CALL_TOOL.name);
  let room = model.window * HEAD_SHARE;
  const head = usable(history.head).filter((tool) => (room -= costOf(tool)) >= 0);
  return { ...history, head, entries: history.entries.map((entry) => ({ ...entry, tools: usable(entry.tools) })) };
}

/** The tools for the message that the history ends with. */
export function chooseTools({ model, catalogue, history, signal }: Offering): Promise<Offer> {
  const past = history();
  const query = {
    text: past.userTexts.at(-1) ?? '',
    earlierTexts: past.userTexts.slice(-6, -1),
    lastUsed: lastUsedTools(past),
    budgetTokens: model.window * TOOLS_SHARE,
    sparing: model.callsOnly,
    // Where Ollama parses the calls, a tool that comes later is harder to call.
    small: model.format.kind === 'written' && isSmall(model.info),
  };
  return catalogue.choose(query, signal);
}

/** Builds the next request, first offering each wanted tool that the model cannot see as it now is. */
export function buildOffering(context: Offering, wanted: ToolDefinition[]): Built {
  const build = (): Built => buildPrompt(context.history(), context.model, context.instructions, true);
  let built = build();
  // New tools take room, which can mask others or cut a result, so once more is not always enough.
  for (let round = 0; round < 2 && wanted.length; round++) {
    const { offered } = built;
    const needed = new Map([...wanted, ...(built.shortened.size ? [READ_MORE] : [])].map((tool) => [tool.name, tool]));
    const tools = [...needed.values()].filter((tool) => !offered.some((seen) => context.catalogue.covers(seen, tool)));
    if (!tools.length) break;
    context.emit({ type: 'tools-offered', tools });
    built = build();
  }
  return built;
}
