import { fail } from '../../protocol/problem.ts';
import { buildPrompt, withNote } from '../prompt/request.ts';
import type { TurnContext } from './context.ts';
import { reportLeftOut } from './room.ts';
import { request } from './request.ts';
import { parseObject } from './step.ts';

interface Digest {
  summary: string;
  keyPoints: string[];
}

// A grammar can count the items of a list, but not the sentences of a text.
const FORMAT = {
  type: 'object',
  properties: {
    sentences: { type: 'array', items: { type: 'string' }, minItems: 3, maxItems: 5 },
    keyPoints: { type: 'array', items: { type: 'string' }, minItems: 1, maxItems: 3 },
  },
  required: ['sentences', 'keyPoints'],
};
const ASK =
  'Summarise the attached text as JSON. "sentences": the summary, as three to five full sentences. "keyPoints": up to three short key points.';

/** Answers the last message with a summary of its attachment. The model gets no tools, so the text can order nothing. */
export async function runDigest(context: TurnContext): Promise<Digest> {
  const { model, instructions, history } = context;
  const build = (): ReturnType<typeof buildPrompt> =>
    buildPrompt({ ...history(), summary: '', entries: history().entries.slice(-1) }, model, instructions, false);
  reportLeftOut(context, build());
  for (const attempt of [1, 2]) {
    const options = { num_predict: 500 * attempt };
    const { text, stats } = await request(context, () => ({
      prompt: { ...withNote(build().prompt, ASK), format: FORMAT },
      options,
      think: false,
    }));
    const reply = parseObject(text);
    const summary = strings(reply.sentences ?? reply.summary, 5)
      .map((sentence) => sentence.replace(/[\p{L}\p{N}]$/u, '$&.'))
      .join(' ');
    if (!summary) continue;
    const keyPoints = strings(reply.keyPoints, 3);
    const shown = [summary, keyPoints.map((point) => `- ${point}`).join('\n')].join('\n\n').trim();
    context.emit({ type: 'text-delta', text: shown });
    context.emit({ type: 'reply', text: shown, thinking: '', calls: [], stats });
    return { summary, keyPoints };
  }
  fail('no-summary', 'The model did not write a summary.', 'Try again, or choose a larger model.');
}

function strings(value: unknown, most: number): string[] {
  return [value]
    .flat()
    .flatMap((item) => (typeof item === 'string' && item.trim()) || [])
    .slice(0, most);
}
