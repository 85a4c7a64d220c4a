import * as vscode from 'vscode';
import { toProblem, type Problem } from '../protocol/problem.ts';
import { actionFor } from './problem-actions.ts';

/** Notifications, progress and input prompts turn `[text](command:...)` into a link, whoever wrote it. */
export function withoutLinks(text: string): string {
  return text.replaceAll('](', '] (');
}

export function inform(message: string): void {
  void vscode.window.showInformationMessage(withoutLinks(message));
}

export function showProblem(problem: Problem): void {
  const action = actionFor(problem);
  const lastWords = problem.detail?.trim().split('\n').at(-1);
  const message = withoutLinks(`${problem.message} ${problem.remedy}${lastWords ? ` (${lastWords})` : ''}`);
  void vscode.window
    .showErrorMessage(message, ...(action ? [action.title] : []))
    .then((pressed) => pressed && action?.run());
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
