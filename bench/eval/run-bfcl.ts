import type { Settings } from '../../src/core/settings.ts';
import { FIND_TOOLS } from '../../src/core/tools/meta-tools.ts';
import { scratch } from '../../test/support/scratch.ts';
import type { BfclCase, BfclFunction } from '../bfcl.ts';
import { runPlainLoop } from '../plain-loop.ts';
import { listingServer, makeHost } from '../rig.ts';
import { callsAreRight, type MadeCall } from './bfcl-score.ts';
import { allowAllButFetch, type Arm, type Verdict } from './run-task.ts';

// Past this, text is an answer and no lead-in to a call. Waiting for its end would only cost time.
const ANSWER_CHARS = 300;

/** Scores the first calls that would run. Pannier keeps its built-in tools, and calling one counts against it. */
export async function runBfcl(
  item: BfclCase,
  arm: Arm,
  functions: BfclFunction[],
  settings: Settings,
): Promise<Verdict> {
  const host = makeHost(scratch(), { tools: listingServer(functions) }, settings);
  const text = [item.system, item.question].filter(Boolean).join('\n\n');
  const verdict = (calls: MadeCall[], failed: unknown, transcript: unknown): Verdict => {
    return {
      right: !failed && callsAreRight(calls, item.answers),
      question: text,
      transcript: { calls, due: item.answers, transcript },
    };
  };
  try {
    if (arm === 'plain') {
      const run = await runPlainLoop(host, text, { steps: 1, answerChars: ANSWER_CHARS });
      return verdict(run.calls, run.error, run.answer || run.error);
    }
    const chat = host.newChat([]);
    let written = 0;
    chat.subscribe((event) => {
      written = event.type === 'text-delta' ? written + event.text.length : 0;
      if (written > ANSWER_CHARS || (event.type === 'call-started' && started().length)) chat.stop();
    });
    const started = (): MadeCall[] =>
      (chat.transcript.turns[0]?.parts ?? []).flatMap((part) =>
        part.kind === 'call' && part.state !== 'invalid' && part.call.name !== FIND_TOOLS.name ? part.call : [],
      );
    const turn = await chat.send({ text }, { approve: allowAllButFetch });
    return verdict(started(), turn.problem, turn);
  } finally {
    await host.dispose();
  }
}
