import type { CallOutcome } from '../../protocol/events.ts';
import { formatProblem, toProblem } from '../../protocol/problem.ts';
import type { ToolCall, ToolDefinition, ToolOutput } from '../../protocol/tools.ts';
import { HIDDEN } from '../config/secrets.ts';
import { abortable } from '../mcp/deadlines.ts';
import type { RunContext } from '../tools/tool.ts';
import type { CheckedCall } from './check-call.ts';
import type { TurnContext } from './context.ts';

export interface PlannedCall extends CheckedCall {
  call: ToolCall;
  /** It would bring nothing new. */
  repeat?: boolean;
}

export interface FinishedCall extends PlannedCall {
  outcome: CallOutcome;
  output: ToolOutput;
}

const CHARS_PER_TOKEN = 3;

/** Gives every call exactly one result. Neighbours that only read run side by side; all others keep their order. */
export async function runCalls(
  context: TurnContext,
  planned: PlannedCall[],
  pageTokens: number,
  offer: (tools: ToolDefinition[]) => void,
): Promise<FinishedCall[]> {
  const { texts, authoredTexts } = context.history();
  const shared = {
    signal: context.signal,
    userTexts: authoredTexts,
    maxChars: Math.floor((pageTokens * CHARS_PER_TOKEN) / planned.length),
    texts,
    offer,
  };
  const running: Promise<FinishedCall>[] = [];
  for (const next of planned) {
    if (!next.tool?.readOnly) await Promise.all(running);
    const onProgress = (message: string): void => context.emit({ type: 'call-progress', call: next.call.id, message });
    running.push(runCall(context, next, { ...shared, onProgress }));
    if (!next.tool?.readOnly) await Promise.all(running);
  }
  return Promise.all(running);
}

async function runCall(context: TurnContext, planned: PlannedCall, runContext: RunContext): Promise<FinishedCall> {
  const { call, tool, error } = planned;
  const { emit, signal, approve } = context;
  let started: number | undefined;
  const end = (outcome: CallOutcome, given: ToolOutput): FinishedCall => {
    const output = { ...given, text: context.redact(given.text) };
    emit({
      type: 'call-ended',
      call: call.id,
      outcome,
      output,
      ms: started ? Math.round(performance.now() - started) : 0,
    });
    return { ...planned, outcome, output };
  };
  if (error !== undefined || !tool) return end('invalid', { text: error ?? '', isError: true });
  if (!tool.readOnly && JSON.stringify(call.arguments).includes(HIDDEN)) {
    return end('error', {
      text: `Not run: ${HIDDEN} stands for a secret that you cannot see, and would replace it. Leave that part to the user.`,
      isError: true,
    });
  }
  try {
    signal.throwIfAborted();
    const prepared = await abortable(tool.prepare(call.arguments, runContext), signal);
    const ask: typeof approve =
      approve &&
      ((request) => {
        emit({ type: 'approval-asked', request });
        return abortable(approve(request, signal), signal);
      });
    if (prepared.approval && !(await context.approvals.allows(call, prepared.approval, ask, signal))) {
      return end('denied', {
        text: 'The user did not allow this call, so it did not run. Do not try it again.',
        isError: true,
      });
    }
    signal.throwIfAborted();
    emit({ type: 'call-started', call: call.id });
    emit({ type: 'activity', activity: { kind: 'calling', tool: call.name } });
    started = performance.now();
    // An edit is brief and cannot be taken back halfway, and undo needs its result.
    const output = await (prepared.approval?.edit ? prepared.run() : abortable(prepared.run(), signal));
    return end(output.isError ? 'error' : 'ok', output);
  } catch (thrown) {
    if (!signal.aborted) return end('error', { text: formatProblem(toProblem(thrown)), isError: true });
    const text = started
      ? 'The user stopped this call while it ran.'
      : 'The user stopped the turn before this call ran.';
    return end('cancelled', { text, isError: true });
  }
}
