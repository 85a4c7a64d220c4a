/** Runs `work` once calls have paused for `ms`. */
export function debounce(ms: number, work: () => unknown): (() => void) & { dispose(): void } {
  let timer: NodeJS.Timeout | undefined;
  const dispose = (): void => clearTimeout(timer);
  const call = (): void => {
    dispose();
    timer = setTimeout(work, ms);
  };
  return Object.assign(call, { dispose });
}
