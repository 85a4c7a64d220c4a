import { ProtocolError, SdkError, SdkErrorCode, SdkHttpError, SseError } from '@modelcontextprotocol/client';
import { messageOf, ProblemError, type Problem } from '../../protocol/problem.ts';
import { TimedOut } from './deadlines.ts';
import { MESSAGE_BYTES, TOOL_PAGES } from './limits.ts';
import { REPLY_LOST, REPLY_TOO_LARGE } from './messages.ts';

/** The error and its causes, outermost first: the SDK and `fetch` both wrap the real one. */
function causes(error: unknown): unknown[] {
  return error instanceof Error && error.cause ? [error, ...causes(error.cause)] : [error];
}

export function httpStatusOf(error: unknown): number | undefined {
  if (error instanceof SdkHttpError) return error.status;
  return error instanceof SseError ? error.code : undefined;
}

/** An error that the server itself sent in answer. */
export function isRefusal(error: unknown): error is ProtocolError {
  return error instanceof ProtocolError && error.code !== REPLY_LOST && error.code !== REPLY_TOO_LARGE;
}

export function connectionLost(id: string): Problem {
  return {
    code: 'server-disconnected',
    message: `The connection to the server "${id}" was lost.`,
    remedy: 'Check that the server is running, then try again.',
  };
}

export function httpProblem(id: string, status: number): Problem {
  const message = `The server "${id}" answered with HTTP ${status}.`;
  if (status === 401 || status === 403) {
    return { code: 'server-unauthorized', message, remedy: 'Check the key in its "headers", or sign in again.' };
  }
  const remedy = status < 500 ? 'Check its "url": most end in /mcp or /sse.' : 'Try again later, or see its own log.';
  return { code: 'server-http-error', message, remedy };
}

/** Names the real cause of anything that went wrong in talking to a server. */
export function explain(id: string, error: unknown): Problem {
  const chain = causes(error);
  const known = chain.find((cause) => cause instanceof ProblemError);
  if (known) return known.problem;

  const subject = `The server "${id}"`;
  const codes = chain.map((cause) => (cause as { code?: unknown } | undefined)?.code);
  const has = (...wanted: unknown[]): boolean => codes.some((code) => wanted.includes(code));
  const detail = messageOf(chain.at(-1)) || String(codes.at(-1));
  if (error instanceof TimedOut) {
    const message = `${subject} did not answer within ${error.ms / 1000} seconds.`;
    return { code: 'server-timeout', message, remedy: 'Restart it, or raise its "timeout" in the config.' };
  }
  if (has(REPLY_TOO_LARGE, 'UND_ERR_RES_EXCEEDED_MAX_SIZE')) {
    const message = `${subject} sent a reply of over ${MESSAGE_BYTES / 1e6} MB.`;
    return { code: 'reply-too-large', message, remedy: 'Ask it for less at a time.' };
  }
  if (has(SdkErrorCode.ListPaginationExceeded)) {
    const message = `${subject} was still listing tools after ${TOOL_PAGES} pages.`;
    return { code: 'too-many-tools', message, remedy: 'Update the server, or report this to its makers.' };
  }
  if (has(REPLY_LOST, SdkErrorCode.ConnectionClosed, 'UND_ERR_SOCKET', 'ECONNRESET')) return connectionLost(id);
  const status = httpStatusOf(error);
  if (status && status >= 300) return { ...httpProblem(id, status), detail };
  if (codes.some((code) => /CERT|SSL|TLS|SIGNATURE/.test(String(code)))) {
    const remedy = 'Check its "url", or name its certificate authority in NODE_EXTRA_CA_CERTS.';
    return { code: 'server-unreachable', message: `${subject} has no secure connection to offer.`, remedy, detail };
  }
  if (codes.some((code) => /^(E[A-Z]+|EAI_\w+|UND_ERR_CONNECT_TIMEOUT)$/.test(String(code))) || detail === 'bad port') {
    const remedy = 'Check that it is running and that its "url" is right.';
    return { code: 'server-unreachable', message: `${subject} could not be reached.`, remedy, detail };
  }
  if (isRefusal(error)) {
    return { code: 'server-refused', message: `${subject} refused the request.`, remedy: 'See its reason.', detail };
  }
  const remedy =
    error instanceof SdkError || error instanceof SseError
      ? 'Check that the config points at an MCP server, and see its log.'
      : 'See its log.';
  return { code: 'server-protocol', message: `${subject} did not answer as an MCP server does.`, remedy, detail };
}
