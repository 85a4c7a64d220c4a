import * as vscode from 'vscode';
import { formatProblem, toProblem, type Problem } from '../protocol/problem.ts';
import { actionFor } from './problem-actions.ts';
import { readOnlyDocument } from './read-only-documents.ts';

/** Notifications, progress and input prompts turn `[text](command:...)` into a link, whoever wrote it. */
export function withoutLinks(text: string): string {
  return text.replaceAll('](', '] (');
}

export function inform(message: string): void {
  void vscode.window.showInformationMessage(withoutLinks(message));
}

export function showProblem(problem: Problem): void {
  const { code, message, remedy, detail } = problem;
  const lastWords = code === 'server-crashed' && detail?.trim().split('\n').at(-1);
  const details = {
    title: 'Details',
    run: () => vscode.window.showTextDocument(readOnlyDocument('Details.log', formatProblem(problem)).uri),
  };
  const buttons = [actionFor(problem), detail ? details : undefined].filter((button) => !!button);
  const text = withoutLinks(`${message} ${remedy}${lastWords ? ` It last said: ${lastWords}` : ''}`);
  void vscode.window.showErrorMessage(text, ...buttons).then((pressed) => pressed?.run());
}

/** Runs `work`, and shows its failure as a notification. */
export async function reporting<T>(work: () => T | PromiseLike<T>): Promise<T | undefined> {
  try {
    return await work();
  } catch (error) {
    showProblem(toProblem(error));
    return undefined;
  }
}
