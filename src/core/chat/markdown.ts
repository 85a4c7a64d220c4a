import { formatProblem } from '../../protocol/problem.ts';
import type { Part, Transcript } from '../../protocol/transcript.ts';

export function transcriptToMarkdown({ title, turns }: Transcript): string {
  const blocks = turns.flatMap(({ message, model, parts, problem }) => [
    '## You',
    message.text,
    ...(message.attachments ?? []).map(({ label }) => `Attached: ${code(label)}`),
    `## Pannier (${model})`,
    ...parts.map(partToMarkdown),
    problem ? quote(formatProblem(problem)) : '',
  ]);
  return `${[`# ${title}`, ...blocks].filter(Boolean).join('\n\n')}\n`;
}

/** Inline code that no backtick in `text` can end. */
export function code(text: string): string {
  const ticks = '`'.repeat(longestRun(text) + 1);
  const pad = text.includes('`') ? ' ' : '';
  return ticks + pad + text.replace(/\s+/g, ' ') + pad + ticks;
}

/** One line in which nothing is Markdown. */
export function escaped(plain: string): string {
  return plain.replace(/[\\`*_[\]<>!]/g, '\\$&').replace(/\s+/g, ' ');
}

function partToMarkdown(part: Part): string {
  if (part.kind === 'reply') return part.text;
  if (part.kind === 'notice') return quote(formatProblem(part.problem));
  const { call, state, output } = part;
  return [
    `Called ${code(call.name)}: ${state}`,
    fenced(JSON.stringify(call.arguments, null, 2), 'json'),
    output?.text && fenced(output.text),
  ]
    .filter(Boolean)
    .join('\n\n');
}

export function fenced(text: string, language = ''): string {
  const fence = '`'.repeat(Math.max(3, longestRun(text) + 1));
  return `${fence}${language}\n${text}\n${fence}`;
}

function longestRun(text: string): number {
  return (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
}

function quote(text: string): string {
  return text.replace(/^/gm, '> ');
}
