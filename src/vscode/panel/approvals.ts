import type * as vscode from 'vscode';
import type { ApprovalRequest, Decision } from '../../protocol/tools.ts';
import { showEditDiff } from '../edit-preview.ts';

interface Question {
  request: ApprovalRequest;
  answer(decision: Decision): void;
  diff?: Promise<vscode.Disposable>;
}

/** The calls that wait for the user. An edit's diff is open for as long as its question is. */
export class Approvals {
  private readonly open = new Map<string, Question>();

  constructor(private readonly onCount: (count: number) => void) {}

  readonly ask = async (request: ApprovalRequest, signal: AbortSignal): Promise<Decision> => {
    if (signal.aborted) return 'deny';
    const { id } = request.call;
    const deny = (): void => this.decide(id, 'deny');
    const decision = new Promise<Decision>((answer) => this.open.set(id, { request, answer }));
    signal.addEventListener('abort', deny);
    this.onCount(this.open.size);
    try {
      await this.showDiff(id);
      return await decision;
    } finally {
      signal.removeEventListener('abort', deny);
      void this.closeDiff(id);
      this.open.delete(id);
      this.onCount(this.open.size);
    }
  };

  decide(call: string, decision: Decision): void {
    const question = this.open.get(call);
    if (question?.request.choices.includes(decision) || decision === 'deny') question?.answer(decision);
  }

  async showDiff(call: string): Promise<void> {
    const question = this.open.get(call);
    const edit = question?.request.edit;
    if (!edit) return;
    question.diff = this.closeDiff(call).then(() => showEditDiff(edit));
    await question.diff;
  }

  private async closeDiff(call: string): Promise<void> {
    // A diff that failed to open has been reported by `showDiff`.
    const diff = await this.open.get(call)?.diff?.catch(() => undefined);
    await diff?.dispose();
  }
}
