import type { JSONRPCMessage } from '@modelcontextprotocol/client';
import { isObject, type JsonObject } from '../../protocol/tools.ts';

/** Error codes for replies that Pannier makes up when the server's own cannot arrive. */
export const REPLY_LOST = -31_900;
export const REPLY_TOO_LARGE = -31_901;

const INTERNAL_ERROR = -32_603;

const MESSAGE_START = /\{\s*"(?:jsonrpc|id|result|error|method|params)"/g;
const RESYNC_ATTEMPTS = 8;

export function failedReply(id: string | number, code: number): JSONRPCMessage {
  return { jsonrpc: '2.0', id, error: { code, message: 'No usable reply' } };
}

/** Many serialisers write null for a field that they mean to leave out. */
export function withoutNulls(value: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(value).filter(([, field]) => field !== null && field !== undefined));
}

function toError(error: unknown): JsonObject {
  const { code, message, data } = isObject(error) ? error : ({ message: error } as JsonObject);
  return {
    code: Number.isSafeInteger(code) ? code : INTERNAL_ERROR,
    message: typeof message === 'string' ? message : 'The server gave no reason.',
    data,
  };
}

function toResult(result: unknown): JsonObject {
  return isObject(result) ? withoutNulls(result) : withoutNulls({ structuredContent: result });
}

/** Mends the envelope: the SDK drops a message with a field too many or too few, and the call then hangs. */
function parse(text: string): JSONRPCMessage[] {
  try {
    return [JSON.parse(text) as unknown]
      .flat()
      .filter(isObject)
      .filter((message) => message.jsonrpc === '2.0')
      .map(({ jsonrpc, id, method, params, result, error }) => {
        const body = method ? { method, params } : error ? { error: toError(error) } : { result: toResult(result) };
        return withoutNulls({ jsonrpc, id, ...body }) as JSONRPCMessage;
      });
  } catch {
    return [];
  }
}

/** The messages on a line, and whatever else the server printed ahead of them without a newline. */
export function readLine(line: string): { messages: JSONRPCMessage[]; noise: string } {
  const whole = /^[[{]/.test(line) ? parse(line) : [];
  if (whole.length > 0) return { messages: whole, noise: '' };
  let attempts = 0;
  for (const { index } of line.matchAll(MESSAGE_START)) {
    if (++attempts > RESYNC_ATTEMPTS) break;
    const messages = parse(line.slice(index));
    if (messages.length > 0) return { messages, noise: line.slice(0, index).trim() };
  }
  return { messages: [], noise: line };
}

/** The request that an oversized reply belongs to, from the two ends of its line. */
export function idAtEnds(ends: string): number | undefined {
  const version = String.raw`(?:"jsonrpc":\s*"2\.0"[,\s]*)?`;
  const found =
    new RegExp(String.raw`^\{\s*${version}"id":\s*(\d+)`).exec(ends) ??
    new RegExp(String.raw`"id":\s*(\d+)[,\s]*${version}\}$`).exec(ends);
  return found ? Number(found[1]) : undefined;
}
