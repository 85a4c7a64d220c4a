import { RESULT_PREVIEW_CHARS, type ShownProblem } from '../../protocol/panel.ts';
import type { Problem } from '../../protocol/problem.ts';
import { actionFor } from '../problem-actions.ts';

/** Remembers the problems that the panel shows with a button, so that the webview can name one by id alone. */
export class Fixes {
  private readonly ids = new Map<string, string>();
  private readonly actions = new Map<string, () => Thenable<unknown>>();

  readonly show = (problem: Problem): ShownProblem => {
    const action = actionFor(problem);
    const shown = { ...problem, detail: problem.detail?.slice(-RESULT_PREVIEW_CHARS) };
    if (!action) return { ...shown, action: undefined };
    const key = JSON.stringify(shown);
    const id = this.ids.get(key) ?? String(this.ids.size);
    this.ids.set(key, id);
    this.actions.set(id, () => action.run());
    return { ...shown, action: { id, title: action.title } };
  };

  async run(id: string): Promise<void> {
    await this.actions.get(id)?.();
  }
}
