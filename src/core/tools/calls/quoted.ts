import { isDeepStrictEqual } from 'node:util';
import { restoreNeutralised } from './control-tokens.ts';
import { Cursor } from './cursor.ts';
import type { RecoveryContext, WrittenCall } from './recover.ts';
import { readCalls } from './shapes.ts';

/** Tells a call that the model copied out of a file or a tool result from one that it wrote. */
export class QuotedText {
  private known?: { texts: string[]; calls: WrittenCall[] };

  constructor(private readonly context: RecoveryContext) {}

  /** `sources` are the calls as they were written. */
  holds(calls: WrittenCall[], sources: string[]): boolean {
    const known = (this.known ??= this.read());
    // An empty list or a lone bracket is in most files, and proves nothing.
    const written = [...sources, ...calls.map((call) => JSON.stringify(call))]
      .map((source) => withoutLayout(restoreNeutralised(source)))
      .filter((source) => /\w/.test(source));
    return (
      written.some((source) => known.texts.some((text) => text.includes(source))) ||
      calls.some((call) => known.calls.some((quoted) => quoted.name === call.name && isDeepStrictEqual(quoted, call)))
    );
  }

  private read(): { texts: string[]; calls: WrittenCall[] } {
    const texts = this.context.quoted.map((text) => restoreNeutralised(text).replace(/^ {0,8}\d+[:|\t→]/gm, ''));
    return { texts: texts.map(withoutLayout), calls: texts.flatMap((text) => this.callsIn(text)) };
  }

  /** Finds a call that was then copied into another notation, or with its keys in another order. */
  private callsIn(text: string): WrittenCall[] {
    const found: WrittenCall[][] = [];
    const starts = /\{(?=\s{0,80}["'](?:name|arguments|parameters)["'])|<function=/g;
    for (let start = starts.exec(text); start; start = starts.exec(text)) {
      const cursor = new Cursor(text, start.index);
      found.push(readCalls({ cursor, context: this.context, finished: true, tagged: false, begun: false }) ?? []);
      starts.lastIndex = Math.max(starts.lastIndex, cursor.at);
    }
    return found.flat();
  }
}

/** Copying changes indentation, quotes and escapes. */
function withoutLayout(text: string): string {
  return text.replace(/\\[nrt]|[\s"'\\]/g, '');
}
