import { promptTokens } from '../ollama/model.ts';
import type { Message } from '../ollama/wire.ts';
import type { Entry } from './history.ts';
import { renderEntry, type Rendered, type Style } from './messages.ts';

interface Fitted {
  messages: Message[];
  /** The entries whose results and tools the model can see. */
  unmasked: Entry[];
  shortened: Map<string, string>;
  /** The last turn that had to go. */
  droppedThrough?: string;
  fits: boolean;
}

interface Placed extends Rendered {
  entry: Entry;
  allowance: number;
  tokens: number;
}

const MOST_PAGE_TOKENS = 4000;
// Once the cache is lost anyway, enough is freed that it will not be lost again soon.
const AFTER_MASKING = 0.7;
const AFTER_DROPPING = 0.4;

/** What one step's results may take of the room for the conversation. */
export function pageTokens(room: number): number {
  return Math.max(1, Math.min(MOST_PAGE_TOKENS, Math.floor(room * 0.4)));
}

/**
 * Fits the conversation into `room` tokens. It replays the chat from its start and makes room in a batch wherever the
 * chat overflowed, so a longer chat makes the same early choices, and each request extends the one before.
 */
export function fitEntries(entries: Entry[], style: Style, room: number): Fitted {
  const currentTurn = entries.at(-1)?.turn;
  const place = (entry: Entry, allowance: number): Placed => {
    const rendered = renderEntry(entry, style, allowance, allowance > 0 && entry.turn === currentTurn);
    return { ...rendered, entry, allowance, tokens: promptTokens(rendered) };
  };
  let placed: Placed[] = [];
  let droppedThrough: string | undefined;
  const total = (): number => placed.reduce((sum, { tokens }) => sum + tokens, 0);
  const shrink = (chosen: (entry: Entry) => boolean, divisor = Infinity): void => {
    placed = placed.map((old) =>
      old.allowance && chosen(old.entry) ? place(old.entry, Math.floor(old.allowance / divisor)) : old,
    );
  };

  for (const newest of entries) {
    placed.push(place(newest, newest.kind === 'user' ? Math.max(1, Math.ceil(room * 0.55)) : pageTokens(room)));
    if (total() <= room) continue;

    shrink(({ turn }) => turn !== newest.turn);
    const target = total() > room * AFTER_MASKING ? room * AFTER_DROPPING : room;
    for (let oldest = placed[0]; oldest && oldest.entry.turn !== newest.turn && total() > target; oldest = placed[0]) {
      droppedThrough = oldest.entry.turn;
      placed = placed.filter(({ entry }) => entry.turn !== droppedThrough);
    }
    // This turn alone is too long: its earlier results go, then the rest is cut down, then its earliest steps go.
    if (total() > room) shrink((entry) => entry.kind === 'step' && entry !== newest);
    while (total() > room && placed.some(({ allowance }) => allowance > 100)) shrink(() => true, 2);
    while (total() > room && placed.length > 2) placed.splice(1, 1);
    if (total() > room) shrink(() => true);
    if (total() > room) placed.length = 1;
  }
  return {
    messages: placed.flatMap(({ messages }) => messages),
    unmasked: placed.filter(({ allowance }) => allowance > 0).map(({ entry }) => entry),
    shortened: new Map(placed.flatMap(({ shortened }) => shortened)),
    droppedThrough,
    fits: total() <= room && placed.at(-1)?.entry === entries.at(-1),
  };
}

/** The last `count` messages, widened to the start of their turn so that no call is parted from its result. */
export function lastMessages(entries: Entry[], count: number): Entry[] {
  let left = count;
  const start = entries.findLastIndex((entry) => {
    left -= 1 + (entry.kind === 'step' ? entry.calls.length : 0);
    return left <= 0 && entry.kind === 'user';
  });
  return entries.slice(Math.max(0, start));
}
