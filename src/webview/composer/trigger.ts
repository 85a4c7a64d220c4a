export interface Trigger {
  /** With its leading `@` or `/`. */
  query: string;
  start: number;
}

const MAX_QUERY_CHARS = 200;

/** What can be completed at the caret: a word that starts with `@`, or a `/command` that starts the message. */
export function findTrigger(text: string, caret: number): Trigger | undefined {
  const word =
    text
      .slice(Math.max(0, caret - MAX_QUERY_CHARS), caret)
      .split(/\s/)
      .at(-1) ?? '';
  const start = caret - word.length;
  const startsWord = start === 0 || /\s/.test(text.charAt(start - 1));
  return startsWord && (word.startsWith('@') || (word.startsWith('/') && start === 0))
    ? { query: word, start }
    : undefined;
}
