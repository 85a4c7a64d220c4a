import type { Block } from './block.ts';
import { restoreNeutralised } from './control-tokens.ts';

/** Tells a call that the model copied out of a file or a tool result from one that it wrote. */
export class QuotedText {
  private bare?: string[];

  constructor(private readonly texts: string[]) {}

  holds({ calls, sources }: Block): boolean {
    const asJson = calls.flatMap(({ name, arguments: given }) =>
      [
        { name, arguments: given },
        { name, parameters: given },
        { arguments: given, name },
      ].map((one) => JSON.stringify(one).slice(1, -1)),
    );
    // An empty list or a lone bracket is in most files, and proves nothing.
    const written = new Set([...sources, ...asJson].map(withoutLayout).filter((one) => /\w/.test(one)));
    const bare = (this.bare ??= this.texts.map(withoutLayout));
    return [...written].some((one) => bare.some((text) => text.includes(one)));
  }
}

/** Copying changes line numbers, indentation, quotes and escapes. */
function withoutLayout(text: string): string {
  return restoreNeutralised(text)
    .replace(/^ {0,8}\d+[:|\t→]/gm, '')
    .replace(/\\[nrt]|[\s"'\\]/g, '');
}
