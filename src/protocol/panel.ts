import type { ChatEvent } from './events.ts';
import type { Problem } from './problem.ts';
import type { ChatSummary, ModelSummary } from './status.ts';
import { isObject, type Decision } from './tools.ts';
import type { Turn } from './transcript.ts';

/** A result longer than this was cut on its way to the panel; the whole opens in an editor. */
export const RESULT_PREVIEW_CHARS = 4000;
export const MAX_MESSAGE_CHARS = 1_000_000;
export const MAX_IMAGE_BYTES = 10 * 1024 * 1024;
export const IMAGE_TYPES = ['image/png', 'image/jpeg', 'image/webp'];

export type Thinking = 'auto' | 'on' | 'off';

/** A problem with the button that fixes it. The webview knows the action only by its id. */
export interface ShownProblem extends Problem {
  action?: { id: string; title: string };
}

export interface Chip {
  id: string;
  label: string;
  /** A codicon's name. */
  icon: string;
  detail?: string;
}

export interface Completion {
  /** Set when choosing it attaches something. */
  id?: string;
  label: string;
  icon: string;
  detail?: string;
  /** Takes the place of what was typed. */
  insert: string;
}

export type Readiness =
  | { kind: 'checking' }
  | { kind: 'ready'; model: ModelSummary }
  | { kind: 'no-model'; suggestion: { name: string; bytes: number } }
  | { kind: 'blocked'; problem: ShownProblem };

/** All that the panel shows beside the turns. `null` stands for "none", since `undefined` does not survive JSON. */
export interface PanelState {
  readiness: Readiness;
  models: ModelSummary[];
  pull: { status: string; fraction?: number } | null;
  servers: { total: number; untrusted: number; tools: number };
  hasFolder: boolean;
  thinking: Thinking;
  singleTurn: boolean;
  busy: boolean;
  chips: Chip[];
  queue: { id: string; text: string }[];
  /** What a slash command printed. */
  note: string | null;
  /** Something that failed outside a turn. */
  problem: ShownProblem | null;
  /** The list of chats, while it is showing. */
  history: { chats: ChatSummary[]; open: string } | null;
}

export function initialState(): PanelState {
  return {
    readiness: { kind: 'checking' },
    models: [],
    pull: null,
    servers: { total: 0, untrusted: 0, tools: 0 },
    hasFolder: true,
    thinking: 'auto',
    singleTurn: false,
    busy: false,
    chips: [],
    queue: [],
    note: null,
    problem: null,
    history: null,
  };
}

/** From the extension to the webview, in order. */
export type PanelUpdate =
  /** The chat's newest turns; `more` when there are earlier ones to ask for. */
  | { type: 'snapshot'; chat: string; turns: Turn[]; more: boolean; state: PanelState }
  | { type: 'earlier'; turns: Turn[]; more: boolean }
  | { type: 'events'; events: ChatEvent[] }
  | { type: 'state'; change: Partial<PanelState> }
  | { type: 'completions'; query: string; items: Completion[] }
  /** Those of the texts asked about that name a file. */
  | { type: 'located'; texts: string[] }
  /** Focuses the input, first giving back any text that was not sent. */
  | { type: 'compose'; text: string };

type Check<T> = (value: unknown) => value is T;

const upTo =
  (length: number): Check<string> =>
  (value): value is string =>
    typeof value === 'string' && value.length <= length;
const oneOf =
  <const T>(...choices: T[]): Check<T> =>
  (value): value is T =>
    choices.includes(value as T);
const name = upTo(1000);
const text = upTo(MAX_MESSAGE_CHARS);
const index = (value: unknown): value is number => Number.isInteger(value);
const names = (value: unknown): value is string[] => Array.isArray(value) && value.every(name);

/** The webview never names a path or a command: only ids that the extension gave it, and text. */
const REQUESTS = {
  ready: {},
  earlier: { before: name },
  warm: { text },
  send: { text },
  stop: {},
  unqueue: { id: name },
  decide: { call: name, decision: oneOf<Decision>('once', 'chat', 'always', 'deny') },
  resend: { turn: name, text },
  retry: { turn: name, model: name },
  undo: { turn: name },
  'show-diff': { call: name },
  'open-result': { turn: name, call: name },
  'open-reference': { turn: name, call: name, index },
  locate: { texts: names },
  'open-file': { text: name },
  insert: { text },
  complete: { query: name },
  attach: { id: name },
  detach: { id: name },
  'attach-image': { mimeType: oneOf(...IMAGE_TYPES), data: upTo(Math.ceil(MAX_IMAGE_BYTES / 3) * 4) },
  'set-model': { model: name },
  'set-thinking': { thinking: oneOf<Thinking>('auto', 'on', 'off') },
  'set-single-turn': { singleTurn: oneOf(true, false) },
  refresh: {},
  pull: {},
  'cancel-pull': {},
  fix: { id: name },
  dismiss: { what: oneOf('note', 'problem', 'history') },
  command: { command: oneOf('connect', 'addServer', 'importServers', 'pullModel', 'openSettings') },
  'search-chats': { query: name },
  'open-chat': { id: name },
  'rename-chat': { id: name, title: name },
  'delete-chat': { id: name },
  'export-chat': { id: name },
} satisfies Record<string, Record<string, Check<unknown>>>;

type Shapes = typeof REQUESTS;
type Fields<Shape> = { [Key in keyof Shape]: Shape[Key] extends Check<infer Value> ? Value : never };

/** From the webview to the extension. */
export type PanelRequest = { [Type in keyof Shapes]: { type: Type } & Fields<Shapes[Type]> }[keyof Shapes];

export function isPanelRequest(value: unknown): value is PanelRequest {
  if (!isObject(value) || typeof value.type !== 'string' || !Object.hasOwn(REQUESTS, value.type)) return false;
  const shape: Record<string, Check<unknown>> = REQUESTS[value.type as keyof Shapes];
  return Object.entries(shape).every(([field, check]) => check(value[field]));
}
