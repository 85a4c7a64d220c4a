import type { Chat, SendOptions } from '../core/chat/chat.ts';
import { submit } from '../core/commands.ts';
import { describeActivity } from '../protocol/events.ts';
import { fail, ProblemError, toProblem } from '../protocol/problem.ts';
import { answerOf, titleFrom, type Turn } from '../protocol/transcript.ts';
import type { Service } from './service.ts';

export interface Call {
  signal: AbortSignal;
  progress(message: string): void;
}

interface Query {
  prompt: string;
  model?: string;
  sessionId?: string;
  createSession?: boolean;
}

/** The other commands would show or choose models that are not served. */
const SERVED_COMMAND = /^\s*\/(fetch|readfile)(\s|$)/i;

export async function queryModel(service: Service, query: Query, call: Call): Promise<object> {
  const { host, models, sessions } = service;
  const started = Date.now();
  const ask = async (chat: Chat, sessionModel?: string): Promise<object> => {
    call.signal.throwIfAborted();
    const model = await models.resolve(query.model || sessionModel);
    const turn = await answer(service, chat, query.prompt, call, { model });
    // The chat's id changes when another server wrote to the session meanwhile, and it went on as a copy.
    const sessionId = query.sessionId || query.createSession ? chat.id : undefined;
    return { ...describeTurn(turn), model, sessionId, responseTimeMs: Date.now() - started };
  };
  if (query.sessionId) return sessions.use(query.sessionId, ask);
  if (!query.createSession) return ask(host.newChat([]));
  const created = await sessions.create(await models.resolve(query.model), titleFrom(query.prompt));
  return sessions.use(created.sessionId, ask).catch(async (error: unknown) => {
    // A failed or cancelled query gives the client no id, so it could neither go on with the session nor delete it.
    await sessions.delete([created]).catch(() => undefined);
    throw error;
  });
}

function describeTurn(turn: Turn): object {
  return {
    response: answerOf(turn),
    data: turn.data,
    toolCalls: turn.parts.flatMap((part) =>
      part.kind === 'call' ? [{ name: part.call.name, server: part.call.server, outcome: part.state }] : [],
    ),
    notices: turn.parts.flatMap((part) => (part.kind === 'notice' ? [part.problem] : [])),
    stats: turn.stats,
  };
}

/** Asks the model for a word, and starts each of its servers. */
export async function testModel(service: Service, written: string, call: Call): Promise<object> {
  const { host, models } = service;
  const model = await models.resolve(written);
  const started = Date.now();
  const [reply] = await Promise.all([
    answer(service, host.newChat([]), 'Reply with the one word: ready', call, { model, noTools: true }).then(
      (turn) => ({ response: answerOf(turn), responseTimeMs: Date.now() - started }),
      (error: unknown) => ({ problem: toProblem(error) }),
    ),
    host.servers.startAll(model),
  ]);
  const servers = models.serversOf(model).map(({ name, state, tools }) => ({
    name,
    state: state.kind,
    tools: tools.length,
    problem: state.kind === 'failed' ? state.problem : undefined,
  }));
  return { model, ok: 'response' in reply && servers.every(({ state }) => state === 'ready'), ...reply, servers };
}

async function answer(
  { host, prompts, options }: Service,
  chat: Chat,
  text: string,
  call: Call,
  choice: SendOptions,
): Promise<Turn> {
  const sending: SendOptions = {
    ...choice,
    signal: call.signal,
    singleTurn: options.singleTurn,
    unattended: true,
    approve: (request, signal) => prompts.approve(request, signal),
  };
  const unsubscribe = chat.subscribe((event) => {
    if (event.type === 'activity') call.progress(describeActivity(event.activity));
    else if (event.type === 'call-progress') call.progress(event.message);
    else if (event.type === 'approval-asked') call.progress(`Waiting for approval of ${event.request.call.name}`);
  });
  try {
    const result = SERVED_COMMAND.test(text)
      ? await submit(host, chat, { text }, sending)
      : { turn: await chat.send({ text }, sending) };
    if ('turn' in result && result.turn.outcome === 'answered') return result.turn;
    if ('turn' in result && result.turn.problem) throw new ProblemError(result.turn.problem);
    return fail('no-answer', 'The query ended without an answer.', 'Send it again.');
  } finally {
    unsubscribe();
  }
}
