import { LeakedThinking } from './leaked-thinking.ts';
import type { Recovery, RecoveryContext } from './recover.ts';
import { CallScanner } from './scanner.ts';

/** Decides, while a reply streams, what may be shown: text at once, and the markup of a call never. */
export class StreamFilter {
  private readonly leaked = new LeakedThinking();
  private readonly scanner: CallScanner;
  private thinking = '';

  constructor(context: RecoveryContext) {
    this.scanner = new CallScanner(context);
  }

  push(delta: string): { text: string; thinking: string } {
    const { content, thinking } = this.leaked.push(delta);
    this.thinking += thinking;
    return { text: this.scanner.scan(content), thinking };
  }

  /** Whether what may be a call is being written. */
  get holding(): boolean {
    return this.scanner.held !== '' || this.scanner.broken;
  }

  finish(cutOff: boolean): Recovery & { thinking: string; unshown: string } {
    const { scanner } = this;
    const rest = this.leaked.push('', true);
    const released = scanner.scan(rest.content, cutOff ? 'cut-off' : 'finished');
    const hadMarkup = scanner.calls.length > 0 || scanner.broken || scanner.sawEmptyList;
    const text = hadMarkup || !scanner.text.trim() ? scanner.text.trimEnd() : scanner.text;
    const result = {
      text,
      unshown: text.slice(scanner.text.length - released.length),
      thinking: this.thinking + rest.thinking + scanner.thinking,
    };
    // Running part of what was asked for could do harm, so one broken call holds back the others.
    if (scanner.broken) return { ...result, calls: [], broken: cutOff ? 'cut-off' : 'malformed' };
    const { calls } = scanner;
    return { ...result, calls, ...(scanner.sawEmptyList && !text && !calls.length && { noCall: true }) };
  }
}
