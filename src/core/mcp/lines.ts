const NEWLINE = 0x0a;

/** Of a line that is too long, this much of each end is kept. */
const END_BYTES = 16 * 1024;

/** Cuts a byte stream into lines, in linear time and in bounded memory, which `readline` does not promise. */
export class LineSplitter {
  private pieces: Buffer[] = [];
  private bytes = 0;
  /** Set once the line has passed the limit; `pieces` then holds only its latest bytes. */
  private head?: Buffer;

  constructor(
    private readonly maxBytes: number,
    private readonly onLine: (line: string, tooLong: boolean) => void,
  ) {}

  push(chunk: Buffer): void {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      this.keep(chunk.subarray(start, end));
      this.flush();
      start = end + 1;
    }
    if (start < chunk.length) this.keep(chunk.subarray(start));
  }

  flush(): void {
    const { head } = this;
    const line = Buffer.concat(head ? [head, ...this.pieces] : this.pieces)
      .toString()
      .trimEnd();
    this.pieces = [];
    this.bytes = 0;
    this.head = undefined;
    if (line) this.onLine(line, head !== undefined);
  }

  private keep(piece: Buffer): void {
    this.pieces.push(piece);
    this.bytes += piece.length;
    if (this.bytes <= this.maxBytes) return;
    this.head ??= Buffer.concat(this.pieces, Math.min(END_BYTES, this.maxBytes));
    this.pieces = [Buffer.concat(this.pieces.slice(-2)).subarray(-END_BYTES)];
  }
}
