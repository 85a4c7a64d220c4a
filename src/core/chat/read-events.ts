import type { StoredEvent } from '../../protocol/events.ts';
import { isObject } from '../../protocol/tools.ts';

type Check = (value: unknown) => boolean;

const text: Check = (value) => typeof value === 'string';
const number: Check = (value) => typeof value === 'number';
const optional =
  (check: Check): Check =>
  (value) =>
    value === undefined || check(value);
const list =
  (check: Check): Check =>
  (value) =>
    Array.isArray(value) && value.every(check);
const shape = (fields: Record<string, Check>): Check => {
  const checks = Object.entries(fields);
  return (value) => isObject(value) && checks.every(([key, check]) => check(value[key]));
};

const image = shape({ mimeType: text, data: text });
const problem = shape({ code: text, message: text, remedy: text });
const attachment = shape({ label: text, text: optional(text), image: optional(image) });
const call = shape({ id: text, name: text, arguments: isObject, repairs: optional(list(text)) });
const output = shape({ text, images: optional(list(image)), references: optional(list(shape({ path: text }))) });

// Checked by hand, since a schema library would take longer to load than a long chat takes to open.
const SHAPES: Record<StoredEvent['type'], Check> = {
  'turn-started': shape({
    turn: text,
    at: text,
    model: text,
    message: shape({ text, attachments: optional(list(attachment)) }),
  }),
  'tools-offered': shape({ tools: list(shape({ name: text, description: text, parameters: isObject })) }),
  reply: shape({ text, thinking: text, calls: list(call) }),
  'call-started': shape({ call: text }),
  'call-ended': shape({ call: text, outcome: text, output, ms: number }),
  notice: shape({ problem }),
  summarised: shape({ summary: text, throughTurn: text }),
  'turn-ended': shape({ outcome: text, ms: number, problem: optional(problem) }),
  rewound: shape({ turn: text }),
  'edits-undone': shape({ turn: text }),
  renamed: shape({ title: text }),
};

export function isStored(event: { type: string }): event is StoredEvent {
  return Object.hasOwn(SHAPES, event.type);
}

/** Undefined for a line that is torn or otherwise damaged. */
export function readEvent(line: string): StoredEvent | undefined {
  try {
    const event = JSON.parse(line) as { type: string };
    return isStored(event) && SHAPES[event.type](event) ? event : undefined;
  } catch {
    return undefined;
  }
}
