import { messageOf, ProblemError } from '../../protocol/problem.ts';
import { isThisMachine } from './address.ts';

/** Ollama says how large the window and the prompt really were from 0.30 on. */
export class OverflowError extends ProblemError {
  readonly window?: number;
  readonly promptTokens?: number;

  constructor(said: string) {
    super({
      code: 'window-full',
      message: "The request does not fit in the model's window.",
      remedy: 'Shorten the message, start a new chat or set a larger window.',
    });
    this.window = numberAfter('n_ctx', said);
    this.promptTokens = numberAfter('n_prompt_tokens', said);
  }
}

const OVERFLOW = /exceeds? the (available |model's maximum )?context|exceed_context_size|no user query found/i;

/** Pattern, code, message, remedy. The first match wins. */
const KNOWN: [RegExp, string, string, string][] = [
  [/does not support tools/, 'tools-unsupported', 'The model does not support tools.', 'Choose another model.'],
  [/does not support thinking/, 'thinking-unsupported', 'The model cannot think.', 'Switch thinking off.'],
  [/model .*not found/, 'model-not-found', 'Ollama does not have that model.', 'Pull it, or choose another.'],
  [
    /slice index out of range|^template: /,
    'template-broken',
    "The model's prompt template failed.",
    'Pull the model again to get its current template.',
  ],
  [
    /pars\w+ tool call|tool call pars|XML syntax error|invalid character|unexpected end of JSON|tool .*not found/i,
    'call-unreadable',
    'The model wrote a tool call that could not be read.',
    'Ask again in other words, or choose a larger model.',
  ],
  [
    /(more system|out of( device)?|not enough|insufficient) memory|(unable|failed) to allocate|cudaMalloc failed/i,
    'model-too-large',
    'The model does not fit in memory.',
    'Close other programs, set a smaller window or choose a smaller model.',
  ],
  [
    /Did not receive done|^aborted$|socket hang up|ECONNRESET|EPIPE|(runner|llama-server) .*(stopped|terminated)/,
    'ollama-cut-off',
    'Ollama stopped in the middle of its reply.',
    "Try again, and see Ollama's log if it keeps happening.",
  ],
];

/** For an error that Ollama sent, before or within a stream, and for a stream that broke. */
export function explainFailure(error: unknown): ProblemError {
  if (error instanceof ProblemError) return error;
  const said = messageOf(error);
  if (OVERFLOW.test(said)) return new OverflowError(said);
  const [, code, message, remedy] = KNOWN.find(([pattern]) => pattern.test(said)) ?? [
    undefined,
    'ollama-failed',
    'Ollama could not answer.',
    "Try again, and see Ollama's log if it keeps happening.",
  ];
  return new ProblemError({ code, message, remedy, detail: said.slice(0, 500) });
}

/** For a reply that is not Ollama's JSON with status 200. */
export function explainResponse(url: string, status: number, body: string): ProblemError {
  const problem = (code: string, message: string, remedy: string): ProblemError =>
    new ProblemError({ code, message: `${url} ${message} (HTTP ${status}).`, remedy });
  if (status === 401 || status === 403) {
    return problem('ollama-unauthorised', 'refused the request', 'Set the headers that its proxy expects, or sign in.');
  }
  if ([429, 502, 503, 504].includes(status)) {
    return problem('ollama-busy', 'is busy or its proxy gave up', 'Wait a moment and try again.');
  }
  try {
    const { error } = JSON.parse(body) as { error: unknown };
    return explainFailure(typeof error === 'string' ? error : body);
  } catch {
    return problem('ollama-address', 'did not answer as Ollama does', 'Check the address and any proxy in between.');
  }
}

export function explainUnreachable(url: string, error: NodeJS.ErrnoException): ProblemError {
  if (error.code === 'ECONNRESET' || error.code === 'EPIPE') return explainFailure(error);
  const local = isThisMachine(url);
  return new ProblemError({
    code: 'ollama-unreachable',
    message: local ? `Ollama is not running at ${url}.` : `Ollama cannot be reached at ${url} (${error.code}).`,
    remedy: local
      ? 'Start it with "ollama serve", or get it from https://ollama.com/download.'
      : 'Check the address and your network.',
  });
}

function numberAfter(key: string, text: string): number | undefined {
  return Number(new RegExp(`\\b${key}\\W+(\\d+)`).exec(text)?.[1]) || undefined;
}
