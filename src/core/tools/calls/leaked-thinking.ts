import { Cursor } from './cursor.ts';
import { THINKING_TAGS } from './markers.ts';

/** Takes off the thinking that some models write at the start of their content. Later tags are ordinary text. */
export class LeakedThinking {
  private held = '';
  private closer: string | undefined;
  private answering = false;

  push(delta: string, last = false): { content: string; thinking: string } {
    if (this.answering) return { content: delta, thinking: '' };
    const cursor = new Cursor(this.held + delta);
    let thinking = '';
    for (;;) {
      const start = cursor.at;
      if (this.closer) {
        const whole = cursor.takeUntil(this.closer);
        if (whole === undefined) {
          const rest = cursor.text.slice(start);
          const mark = rest.lastIndexOf(this.closer.charAt(0));
          this.held = !last && mark >= 0 && this.closer.startsWith(rest.slice(mark)) ? rest.slice(mark) : '';
          return { content: '', thinking: thinking + rest.slice(0, rest.length - this.held.length) };
        }
        thinking += whole;
        this.closer = undefined;
        continue;
      }
      // Blank lines go; the first line keeps its indentation.
      const indented = start + cursor.takeRun(/\s*/y).lastIndexOf('\n') + 1;
      const contentStart = Math.max(indented, cursor.at - 80);
      this.closer = THINKING_TAGS.get(cursor.take(...THINKING_TAGS.keys()) ?? '');
      if (this.closer) continue;
      const rest = cursor.text.slice(contentStart);
      this.answering = last || !cursor.sawEnd;
      this.held = this.answering ? '' : rest;
      return { content: this.answering ? rest : '', thinking };
    }
  }
}
