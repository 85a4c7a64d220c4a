/** Spells out what could hide or rearrange text: line breaks, escapes, direction marks, invisible characters. */
export function printable(text: string): string {
  return text.replace(
    /(?! )[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]/gu,
    (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`,
  );
}

/** A name from a config, fit for a message. */
export function quoted(name: string): string {
  return `"${printable(name.length > 60 ? `${name.slice(0, 60)}…` : name)}"`;
}
