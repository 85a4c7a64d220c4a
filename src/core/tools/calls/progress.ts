import { isDeepStrictEqual } from 'node:util';
import type { ToolCall } from '../../../protocol/tools.ts';
import type { WrittenCall } from './recover.ts';
import { wordsIn } from './spelling.ts';

interface Step {
  call: ToolCall;
  result: string;
  /** No earlier run of this call gave this result. */
  news: boolean;
  mayHaveWritten: boolean;
}

const SAME_READS = 2;
const SAME_POLLS = 6;
const UNFINISHED =
  /\b(?:pending|running|queued|waiting|starting|processing|in.progress|not (?:yet )?(?:ready|done|finished))\b/i;
const STATUS_LENGTH = 1000;

/** Notices, within one turn, calls that go round in circles. */
export class ProgressWatch {
  private readonly steps: Step[] = [];
  private readonly readOnlyTools = new Set<string>();

  record(call: ToolCall, resultText: string): void {
    const news = !this.steps.some((step) => isSame(step.call, call) && step.result === resultText);
    this.steps.push({ call, result: resultText, news, mayHaveWritten: !this.readOnlyTools.has(call.name) });
  }

  verdict(call: ToolCall, readOnly: boolean): 'run' | 'repeat' {
    if (readOnly) this.readOnlyTools.add(call.name);
    const last = this.steps.findLast((step) => isSame(step.call, call));
    if (!last) return 'run';
    const asks = readOnly || isStatusCheck(call.name);
    if (!asks && last === this.steps.at(-1)) return 'repeat';
    // A read is worth repeating after a new write, and a write after anything new was learnt.
    const changed = this.steps.findLastIndex(
      (step) => step.news && (step.mayHaveWritten || !asks) && !isSame(step.call, call),
    );
    const runs = this.steps.slice(changed + 1).filter((step) => isSame(step.call, call) && step.result === last.result);
    const saysToWait = last.result.length <= STATUS_LENGTH && UNFINISHED.test(last.result);
    const allowed = saysToWait ? SAME_POLLS : SAME_READS;
    return runs.length < (asks ? allowed : 1) ? 'run' : 'repeat';
  }
}

/** Many servers do not mark their reads, and polling has to work with those too. */
function isStatusCheck(name: string): boolean {
  const words = ` ${wordsIn(name).join(' ')} `;
  return (
    / (?:status|progress|poll|wait) /.test(words) && !/ (?:set|update|create|change|add|post|send|report) /.test(words)
  );
}

export function isSame(a: WrittenCall, b: WrittenCall): boolean {
  return a.name === b.name && isDeepStrictEqual(a.arguments, b.arguments);
}
