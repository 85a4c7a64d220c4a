import * as vscode from 'vscode';
import { withoutLinks } from './notify.ts';

export function signalOf(token: vscode.CancellationToken): AbortSignal {
  const controller = new AbortController();
  if (token.isCancellationRequested) controller.abort();
  token.onCancellationRequested(() => controller.abort());
  return controller.signal;
}

export function tokenOf(signal: AbortSignal): vscode.CancellationToken {
  const source = new vscode.CancellationTokenSource();
  if (signal.aborted) source.cancel();
  signal.addEventListener('abort', () => source.cancel(), { once: true });
  return source.token;
}

/** Runs `work` behind a notification with a progress bar and Cancel. Gives undefined when cancelled. */
export async function withCancel<T>(
  title: string,
  work: (report: (message: string, fraction?: number) => void, signal: AbortSignal) => Promise<T>,
): Promise<T | undefined> {
  const options = { title: withoutLinks(title), location: vscode.ProgressLocation.Notification, cancellable: true };
  return vscode.window.withProgress(options, async (progress, token) => {
    let shown = 0;
    const report = (message: string, fraction = shown): void => {
      progress.report({
        message: withoutLinks(message),
        increment: fraction ? 100 * Math.max(0, fraction - shown) : undefined,
      });
      shown = Math.max(shown, fraction);
    };
    try {
      const result = await work(report, signalOf(token));
      return token.isCancellationRequested ? undefined : result;
    } catch (error) {
      if (token.isCancellationRequested) return undefined;
      throw error;
    }
  });
}
