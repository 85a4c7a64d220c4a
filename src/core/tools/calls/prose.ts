/** What the words before a call say about it. */
type Stance = 'announces' | 'neutral' | 'explains';

const LEAD_LENGTH = 600;
const SHORT_LEAD = 240;
export const INTENT =
  /\b(?:I['’]ll|I will|I(?:['’]m| am) going to|I (?:need|have) to|I should|let me|let['’]s|we['’]ll|we (?:will|need to)|calling)\b(?! know)/i;
const SHOWING = new RegExp(
  [
    String.raw`\b(?:an|another|one|simple) (?:example|sample)(?=[:,]|\.(?!\w)|$| (?:of|call|tool|function)\b)`,
    String.raw`\b(?:example|sample)s?(?: (?:tool |function )?calls?| usage| \d)?\**(?::|$)`,
    String.raw`\blike (?:this|so)\b|\blooks? like:|\b(?:this|following) (?:format|form|syntax|shape)\b`,
    String.raw`\b(?:format|syntax)(?: is)?:|\bshow you how|\billustrat|\bhypothetical|\b(?:contains|says|reads):`,
    String.raw`\b(?:not|never|won['’]t|don['’]t) (?:run|call|execute) (?:this|it|the following)\b`,
  ].join('|'),
  'i',
);
// These turn up in any reasoning, so they count only in a sentence that runs on into the call.
const ASIDE =
  /\bfor (?:example|instance)\b|\be\.g\.|\bwould (?:be|look|write|send|emit)\b|beispiel|ejemplo|exempl[eo]|esempio|пример|例如|示例|例えば|예시/i;
const TEACHING =
  /\b(?:examples?|syntax|format|would|could|you (?:can|may|might|should|write|send|asked)|how to|such as)\b/i;

/** Follows the text around calls: whether it is inside code or a quotation, and what it last said. */
export class Prose {
  private lead = '';
  private line = '';
  private fence = '';
  private inlineCode = false;
  private previous = '\n';
  private lastMarks = '';
  private explained = false;

  add(character: string): void {
    this.lead = (this.lead.length > 2 * LEAD_LENGTH ? this.lead.slice(-LEAD_LENGTH) : this.lead) + character;
    if (character === '\n') this.endLine();
    else if (character > ' ') {
      if (this.line.length < 40) this.line += character;
      if (character === '`' && this.previous !== '`') this.inlineCode = !this.inlineCode;
      this.lastMarks = this.lastMarks.slice(-1) + character;
    }
    this.previous = character;
  }

  /** A call was taken out here, so what follows starts afresh. */
  restart(): void {
    this.lead = this.line = this.lastMarks = '';
    this.previous = '\n';
  }

  get isEmpty(): boolean {
    return this.lastMarks === '';
  }

  get atLineStart(): boolean {
    return this.line === '';
  }

  mayStartCall(character: string): boolean {
    if (this.fence || this.inlineCode || this.line.startsWith('>')) return false;
    if (character === '<' || character === '[') return true;
    if (character === '`') return this.previous !== '`';
    return character === '{' || (this.atLineStart && /[A-Za-z_]/.test(character));
  }

  /** Whether the text so far is data or code that the next bracket continues. */
  get continuesData(): boolean {
    return /[[({,=]$|["']:$/.test(this.lastMarks) || /\w/.test(this.previous);
  }

  /** A call in a family's own markup needs less support from its lead-in than bare JSON does. */
  stance(native: boolean): Stance {
    const lead = this.lead.slice(-LEAD_LENGTH).trim();
    const [last = '', before = ''] = lead.split(/(?<=[.!?])(?<!e\.g\.)\s+(?=[A-Z])|(?<=。)|\n\n/).reverse();
    const shows = SHOWING.test(last) || (ASIDE.test(last) && !/(?<!e\.g)[.!?。]$/.test(last));
    if (!lead || (INTENT.test(last) && !shows)) return 'announces';
    this.explained ||= shows || SHOWING.test(before);
    if (this.explained) return 'explains';
    return native || (lead.length <= SHORT_LEAD && !TEACHING.test(lead) && !ASIDE.test(lead)) ? 'neutral' : 'explains';
  }

  private endLine(): void {
    const [, marker, rest] = /^(`{3,}|~{3,})([^`]*)$/.exec(this.line) ?? [];
    if (marker && !this.fence) this.fence = marker;
    else if (marker?.startsWith(this.fence) && !rest) this.fence = '';
    this.line = '';
    this.inlineCode = false;
  }
}
