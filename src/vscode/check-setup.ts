import * as vscode from 'vscode';
import { formatProblem } from '../protocol/problem.ts';
import type { SetupCheck } from '../protocol/status.ts';
import { withCancel } from './cancellation.ts';
import { showProblem } from './notify.ts';
import type { Session } from './session.ts';

export async function checkSetup(session: Session): Promise<void> {
  const host = await session.host();
  const checks = await withCancel("Checking Pannier's setup", async (report, signal) => {
    const done: SetupCheck[] = [];
    for await (const check of host.checkSetup(signal)) {
      done.push(check);
      report(`${check.title} ${check.problem ? 'failed' : 'passed'}`);
      session.logs.write('pannier', `${check.title}: ${check.problem ? formatProblem(check.problem) : check.found}`);
    }
    return done;
  });
  if (!checks) return;
  session.announceChange();

  const failed = checks.filter((check) => check.problem).length;
  const rows = checks.map(({ title, found, problem }) => ({
    label: `$(${problem ? 'error' : 'pass'}) ${title}`,
    description: problem?.message ?? found,
    detail: problem?.remedy,
    problem,
  }));
  const picked = await vscode.window.showQuickPick(rows, {
    title: failed ? `${failed} of ${checks.length} checks failed` : 'All checks passed',
    placeHolder: failed ? 'Choose a failed check to fix it' : 'Pannier is ready',
    ignoreFocusOut: true,
  });
  if (picked?.problem) showProblem(picked.problem);
}
