import { fail, type Problem } from '../../protocol/problem.ts';
import { isObject } from '../../protocol/tools.ts';
import { quoted } from './printable.ts';

const MAX_ENTRY_LENGTH = 32_000;

export type FieldPath = (string | number)[];

export interface Place {
  offset: number;
  source: string;
}

interface ConfigDocument {
  file: string;
  /** Where a value is and how it was typed; undefined when that is not known. */
  locate(path: FieldPath): Place | undefined;
  lineAt(offset: number): number;
}

/** Hosts and people differ on `streamableHttp`, `streamable-http` and `STREAMABLE_HTTP`. */
export function looseName(name: string): string {
  return name.toLowerCase().replace(/[-_ ]/g, '');
}

/** A value in a JSON or YAML config that knows its line. Errors never quote a value: it may be a secret. */
export class Field {
  /** By their loose names. */
  private keys?: Map<string, string>;

  constructor(
    private readonly document: ConfigDocument,
    readonly value: unknown,
    readonly path: FieldPath = [],
  ) {}

  get key(): string {
    return String(this.path.at(-1) ?? '');
  }

  get present(): boolean {
    return this.value !== undefined && this.value !== null;
  }

  /** Its own line, or that of the nearest thing around it. */
  get line(): number {
    for (let depth = this.path.length; depth > 0; depth--) {
      const place = this.document.locate(this.path.slice(0, depth));
      if (place) return this.document.lineAt(place.offset);
    }
    return 1;
  }

  /** The first of these keys that is there, in any letter case. */
  get(...names: [string, ...string[]]): Field {
    if (isObject(this.value)) {
      this.keys ??= new Map(Object.keys(this.value).map((key) => [looseName(key), key]));
      for (const name of names) {
        const key = Object.hasOwn(this.value, name) ? name : this.keys.get(looseName(name));
        if (key !== undefined) return this.child(key);
      }
    }
    return new Field(this.document, undefined, [...this.path, names[0]]);
  }

  members(): Field[] {
    if (!this.present) return [];
    if (!isObject(this.value)) this.expected('an object', 'Write it as { "name": value }.');
    return Object.keys(this.value).map((key) => this.child(key));
  }

  items(): Field[] {
    if (!this.present) return [];
    if (!Array.isArray(this.value)) this.expected('a list', 'Write it as ["first", "second"].');
    return this.value.map((_, index) => this.child(index));
  }

  text(): string {
    const { value } = this;
    // As typed: 1.10 is a version, and a long id does not fit in a number.
    if (typeof value === 'number') return this.document.locate(this.path)?.source ?? String(value);
    if (typeof value === 'boolean') return String(value);
    if (typeof value !== 'string') this.expected('text', 'Write it in double quotes.');
    // "C:\temp\new" is valid JSON, for a tab and a line break.
    if (value.includes('\0') || /^[a-z]:(?:[\t\r\b\f]|\n\S|\\.*[\t\r\n\b\f].)/i.test(value)) {
      this.fail(`${this.label} holds a control character.`, 'In a Windows path, write \\\\ or / for each \\.');
    }
    return value;
  }

  optionalText(): string | undefined {
    return this.present && this.value !== '' ? this.text() : undefined;
  }

  texts(): string[] | undefined {
    return this.present ? this.items().map((item) => item.text()) : undefined;
  }

  flag(): boolean | undefined {
    if (!this.present) return undefined;
    const word = this.text().trim().toLowerCase();
    if (/^(true|yes|on|1)$/.test(word)) return true;
    if (/^(false|no|off|0)$/.test(word)) return false;
    this.expected('true or false', 'Write one of the two.');
  }

  number(least: number, most: number): number | undefined {
    if (!this.present) return undefined;
    const value = typeof this.value === 'string' && this.value.trim() ? Number(this.value) : this.value;
    if (typeof value === 'number' && value >= least && value <= most) return value;
    this.expected(`a number from ${least} to ${most}`, 'Correct it, or leave it out.');
  }

  /** For one server or input, which the user may have to read in a prompt. */
  checkSize(): void {
    if (JSON.stringify(this.value ?? null).length <= MAX_ENTRY_LENGTH) return;
    const message = `This entry is over the limit of ${MAX_ENTRY_LENGTH} characters.`;
    this.fail(message, 'Move its long values into a file that the server reads.', 'config-too-large');
  }

  problem(message: string, remedy: string, code = 'config-invalid'): Problem {
    return { code, message, remedy, file: this.document.file, line: this.line };
  }

  fail(message: string, remedy: string, code = 'config-invalid'): never {
    fail(code, message, remedy, { file: this.document.file, line: this.line });
  }

  expected(what: string, remedy: string): never {
    this.fail(`${this.label} must be ${what}.`, remedy);
  }

  private get label(): string {
    const name = this.path.findLast((step) => typeof step === 'string');
    if (name === undefined) return 'The config';
    return typeof this.path.at(-1) === 'number' ? `Each item of ${quoted(name)}` : quoted(name);
  }

  private child(step: string | number): Field {
    return new Field(this.document, (this.value as Record<string, unknown>)[step], [...this.path, step]);
  }
}
