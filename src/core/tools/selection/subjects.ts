import { splitDescription, type Candidate } from './candidate.ts';
import { namesFile } from './shapes.ts';
import { carriesMeaning, stemsOf, termsOf } from './words.ts';

/** The last word of a phrase such as "in memory" or "the orders table", and the word after it. */
const PLACE = /(?<=\b(?:(?:the|my|our|your)(?: [\w-]{1,30})?|in|to|from|on) )(\w+)(?!\w|[./-]\w)(?= (\w+)|)/gi;
const LOOKS_AT_DATA = /list|search|read|query|find/i;
const FEWEST_TOOLS = 3;
const SHARE_OF_TOOLS = 0.5;

/** What each server that holds data is about: the words of its name, and those that half of its tools use. */
export class Subjects {
  private readonly byServer = new Map<string, Set<string>>();

  constructor(tools: Candidate[]) {
    for (const server of new Set(tools.map((tool) => tool.server))) {
      const own = tools.filter((tool) => tool.server === server);
      if (!own.some(({ originalName }) => LOOKS_AT_DATA.test(originalName))) continue;
      const uses = new Map<string, number>();
      for (const tool of own.length < FEWEST_TOOLS ? [] : own) {
        for (const term of new Set(termsOf(`${tool.originalName} ${splitDescription(tool).summary}`)))
          uses.set(term, (uses.get(term) ?? 0) + 1);
      }
      const common = [...uses].flatMap(([term, count]) => (count >= own.length * SHARE_OF_TOOLS ? term : []));
      this.byServer.set(server, new Set([...termsOf(server), ...common]));
    }
  }

  /** The servers whose data a message points at. "The memory layout" does not point at memory. */
  serversMeantBy(text: string): string[] {
    const places = [...text.matchAll(PLACE)].map(([, word = '', next = '']) => [
      stemsOf(word).at(-1),
      stemsOf(next)[0],
    ]);
    if (namesFile(text)) places.push(['file']);
    return [...this.byServer].flatMap(([server, subjects]) =>
      places.some(([term = '', next]) => subjects.has(term) && (!next || !carriesMeaning(next) || subjects.has(next)))
        ? server
        : [],
    );
  }
}
