import { cut } from '../paging.ts';
import type { Ranking } from './rank.ts';

export const MAX_LINE_CHARS = 160;
const MAX_LINES_SCORED = 2000;
const DECLARED =
  /\b(?:function\*?|class|def|fn|func(?: \([^)]*\))?|interface|struct|enum|trait|type|module|#define|export (?:const|let))\s+([\w$]+)|^\s*(?:(?:public|private|protected|static|async|override)\s+)+(?:[\w<>[\]]+\s+)?([\w$]+)\s*[(<]|^\s*([\w$]+)\(.*\)(?::[^;]+)? \{\s*$|^([A-Z][A-Z_\d]+) =/;
const IMPORT = /^\s*(?:import|from|use|using|#include)\b|\brequire\(|^export .* from /;

export interface Line {
  /** Counted from 1. */
  number: number;
  text: string;
  score: number;
}

/** The lines that match, best first: those with most of the terms, side by side, in the name of a definition. */
export function bestLines(text: string, ranking: Ranking, written: string): Line[] {
  const pattern = new RegExp(ranking.query.pattern, 'gi');
  const lines: Line[] = [];
  let number = 1;
  let start = 0;
  for (let match = pattern.exec(text); match && lines.length < MAX_LINES_SCORED; match = pattern.exec(text)) {
    let end = text.indexOf('\n', start);
    for (; end >= 0 && end < match.index; end = text.indexOf('\n', start)) [start, number] = [end + 1, number + 1];
    if (end < 0) end = text.length;
    const from = end - start > MAX_LINE_CHARS ? Math.max(start, match.index - MAX_LINE_CHARS / 4) : start;
    const shown = cut(text.slice(from, end), MAX_LINE_CHARS).replace(/^[\udc00-\udfff]/, '');
    const marked = (from > start ? '…' : '') + shown.trim() + (from + MAX_LINE_CHARS < end ? '…' : '');
    lines.push({ number, text: marked, score: scoreLine(shown, ranking, written) });
    pattern.lastIndex = end;
  }
  return lines.sort((a, b) => b.score - a.score);
}

function scoreLine(line: string, ranking: Ranking, written: string): number {
  const weightIn = (text: string): number => {
    const lower = text.toLowerCase();
    return ranking.query.terms.reduce((sum, term, index) => {
      const at = lower.indexOf(term);
      // "log" in "dialog" is likely an accident; in "errorLog" it is not.
      const midWord = at > 0 && /^[a-zA-Z][a-z]$/.test(text.slice(at - 1, at + 1));
      return at < 0 ? sum : sum + (ranking.weights[index] ?? 0) * (midWord ? 0.4 : 1);
    }, 0);
  };
  const weight = weightIn(line);
  if (IMPORT.test(line)) return 0.3 * weight;
  const name = DECLARED.exec(line)?.slice(1).find(Boolean) ?? '';
  const whole = name === written ? 1 : 0;
  return weight + 0.6 * weightIn(name) + whole + (line.includes(written) ? 0.2 : 0);
}
