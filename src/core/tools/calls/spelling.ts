/** The same for `read_file`, `ReadFile` and `read file`. Signs and the marks inside numbers stay. */
function foldSpelling(text: string): string {
  return text
    .trim()
    .toLowerCase()
    .replace(/(?<=\p{L})[\s_-]{1,4}(?=[\p{L}\p{N}])|(?<=\p{N})[\s_-]{1,4}(?=\p{L})/gu, '');
}

export function wordsIn(name: string): string[] {
  const spaced = name.replace(/(?<=\p{Ll})(?=\p{Lu})/gu, ' ').toLowerCase();
  return spaced.match(/[\p{L}\p{N}]+/gu) ?? [];
}

/** The one option that is `written` in another spelling, if exactly one is. */
export function respell<T>(written: string, options: Iterable<T>): T | undefined {
  const folded = foldSpelling(written);
  const [only, another] = [...options].filter(
    (option) => typeof option !== 'object' && foldSpelling(String(option)) === folded,
  );
  return another === undefined ? only : undefined;
}
