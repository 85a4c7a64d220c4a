import { Queue } from '../../core/config/queue.ts';

const queue = new Queue();

/** A second quick input dismisses the first, and servers that start side by side all ask at once. */
export function queued<Args extends unknown[], Answer>(
  ask: (...args: Args) => Promise<Answer>,
): (...args: Args) => Promise<Answer> {
  return (...args) => queue.run(() => ask(...args));
}
