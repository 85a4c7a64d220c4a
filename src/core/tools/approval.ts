import type { ApprovalRequest, Decision, ToolCall } from '../../protocol/tools.ts';
import type { Marks } from '../config/marks.ts';
import { Queue } from '../config/queue.ts';
import type { ApprovalNeed } from '../workspace/tool.ts';

export type Approve = (request: ApprovalRequest, signal: AbortSignal) => Promise<Decision>;

/** One chat's approvals, over the standing ones. */
export class Approvals {
  private readonly forChat = new Set<string>();
  private readonly asking = new Queue();

  constructor(private readonly standing: Pick<Marks, 'has' | 'add'>) {}

  /** Asks one question at a time, since an answer can settle the next. With nobody to ask, the answer is no. */
  allows(call: ToolCall, need: ApprovalNeed, approve: Approve | undefined, signal: AbortSignal): Promise<boolean> {
    const key = need.scope && `${call.name} ${need.scope}`;
    return this.asking.run(async () => {
      if (key && (this.forChat.has(key) || this.standing.has(key))) return true;
      signal.throwIfAborted();
      const choices: Decision[] = key ? ['once', 'chat', 'always', 'deny'] : ['once', 'deny'];
      const decision = (await approve?.({ call, reason: need.reason, choices, edit: need.edit }, signal)) ?? 'deny';
      signal.throwIfAborted();
      if (key && decision === 'chat') this.forChat.add(key);
      // If it cannot be saved it still holds until this process ends.
      if (key && decision === 'always')
        await this.standing.add(key, key.replace(/ \(\w+\)$/, '')).catch(() => undefined);
      return decision !== 'deny';
    });
  }
}
