import { isDeepStrictEqual } from 'node:util';
import type { ToolCall } from '../../../protocol/tools.ts';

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
    const polling = last.result.length <= STATUS_LENGTH && UNFINISHED.test(last.result);
    // Many servers do not mark their reads, but a tool's name shows whether asking again is harmless.
    const asks = readOnly || /status|poll|wait|check|progress/i.test(call.name);
    if (!asks && last === this.steps.at(-1)) return 'repeat';
    // A new result from another call that writes may have changed what this one does.
    const changed = this.steps.findLastIndex((step) => step.news && step.mayHaveWritten && !isSame(step.call, call));
    const runs = this.steps.slice(changed + 1).filter((step) => isSame(step.call, call) && step.result === last.result);
    const allowed = asks ? (polling ? SAME_POLLS : SAME_READS) : 1;
    return runs.length < allowed || (!asks && last.news && this.learntSince(last)) ? 'run' : 'repeat';
  }

  private learntSince(step: Step): boolean {
    return this.steps.slice(this.steps.indexOf(step) + 1).some(({ news }) => news);
  }
}

function isSame(a: ToolCall, b: ToolCall): boolean {
  return a.name === b.name && isDeepStrictEqual(a.arguments, b.arguments);
}
