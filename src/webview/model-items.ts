import type { ModelSummary } from '../protocol/status.ts';
import { describeModel } from '../protocol/wording.ts';
import type { MenuItem } from './menu.tsx';

export function modelItems(
  models: ModelSummary[],
  current: string | undefined,
  choose: (name: string) => void,
): MenuItem[] {
  return models.map((model) => ({
    label: model.name,
    detail: describeModel(model),
    checked: model.name === current,
    choose: () => choose(model.name),
  }));
}
