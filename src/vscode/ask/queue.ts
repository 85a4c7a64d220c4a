let last: Promise<unknown> = Promise.resolve();

/** A second quick input dismisses the first, and servers that start side by side all ask at once. */
export function queued<Args extends unknown[], Answer>(
  ask: (...args: Args) => Promise<Answer>,
): (...args: Args) => Promise<Answer> {
  return (...args) => {
    const answer = last.then(() => ask(...args));
    last = answer.catch(() => undefined);
    return answer;
  };
}
