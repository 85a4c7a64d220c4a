import { readBlock, type Block } from './block.ts';
import { Cursor } from './cursor.ts';
import { Prose } from './prose.ts';
import { QuotedText } from './quoted.ts';
import type { RecoveryContext, WrittenCall } from './recover.ts';

type Ending = 'finished' | 'cut-off';

const EAGER_LENGTH = 256;
const MAX_CALLS = 200;

/** Splits a reply into text and calls. How the reply was cut into pieces makes no difference to the result. */
export class CallScanner {
  text = '';
  /** What came before a `</think>` that the template had opened. */
  thinking = '';
  calls: WrittenCall[] = [];
  /** The calls that nothing follows. */
  lastCalls: WrittenCall[] = [];
  broken = false;
  sawEmptyList = false;
  held = '';
  private retryAt = 0;
  private callsSeen = 0;
  private prose = new Prose();
  private readonly quoted: QuotedText;

  constructor(private readonly context: RecoveryContext) {
    this.quoted = new QuotedText(context);
  }

  /** Returns the text that is now known not to be a call. */
  scan(delta: string, ending?: Ending): string {
    this.held += delta;
    if (this.broken || (!ending && this.held.length < this.retryAt)) return '';
    const source = this.held;
    let shown = '';
    let at = 0;
    while (at < source.length) {
      let end = at + 1;
      if (this.prose.mayStartCall(source.charAt(at))) {
        const cursor = new Cursor(source, at);
        if (this.prose.atLineStart && cursor.take('</think>')) {
          this.endThinking(shown);
          [shown, at] = ['', cursor.at];
          continue;
        }
        const block = this.read(cursor, ending);
        if (cursor.sawEnd && !ending) break;
        if (block && this.accepts(block)) {
          this.take(block);
          at = block.broken ? source.length : block.end;
          continue;
        }
        end = Math.max(end, block?.end ?? 0);
      }
      shown += source.slice(at, end);
      while (at < end) this.prose.add(source.charAt(at++));
    }
    this.held = source.slice(at);
    // A long call is read again only when it has grown by a share of its length, which keeps the time linear.
    this.retryAt = this.held.length > EAGER_LENGTH ? this.held.length * 1.125 : 0;
    this.text += shown;
    return shown;
  }

  private read(cursor: Cursor, ending?: Ending): Block | undefined {
    if (!this.mayBeName(cursor)) return undefined;
    return readBlock({ cursor, context: this.context, finished: ending === 'finished', tagged: false, begun: false });
  }

  /** Keeps the first word of an ordinary line from being held back. */
  private mayBeName(cursor: Cursor): boolean {
    if (!/\w/.test(cursor.peek()) || cursor.sees('call:') || cursor.sees('functools[')) return true;
    const ahead = new Cursor(cursor.text, cursor.at);
    const word = ahead.takeRun(/[\w./-]{0,200}/y);
    const { names = [] } = this.context;
    return ahead.sawEnd ? names.some((name) => name.startsWith(word)) : ahead.peek() === '(' && names.includes(word);
  }

  private accepts(block: Block): boolean {
    if (!block.sources.length || (!block.native && this.prose.continuesData)) return false;
    if (!block.calls.length && !block.broken && !block.native) return block.last && !block.fenced && this.prose.isEmpty;
    const stance = this.prose.stance(block.native);
    if (stance === 'explains') return false;
    const plain = block.broken
      ? stance === 'announces' || (block.native && (this.prose.atLineStart || block.sources.join('') !== ''))
      : block.last || (block.native && (stance === 'announces' || this.calls.length > 0));
    if (!plain) return false;
    // Each call costs a search of all quoted text.
    this.callsSeen += Math.max(1, block.calls.length);
    block.broken ||= this.callsSeen > MAX_CALLS;
    return this.callsSeen > MAX_CALLS || !this.quoted.holds(block.calls, block.sources);
  }

  private take(block: Block): void {
    this.broken = block.broken;
    if (block.broken) return;
    this.calls.push(...block.calls);
    if (block.last) this.lastCalls = block.calls;
    if (!block.calls.length) this.sawEmptyList = true;
    this.prose.restart();
  }

  private endThinking(shown: string): void {
    this.thinking += this.text + shown;
    this.text = '';
    this.calls = [];
    this.prose = new Prose();
  }
}
