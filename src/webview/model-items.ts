import type { ModelSummary } from '../protocol/status.ts';
import { formatBytes } from './format.ts';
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

function describeModel({ profileOf, cloud, bytes, tools, vision, thinking, loaded }: ModelSummary): string {
  return [
    profileOf && `profile of ${profileOf}`,
    cloud ? 'cloud: leaves this machine' : bytes && formatBytes(bytes),
    tools && 'tools',
    vision && 'vision',
    thinking && 'thinking',
    loaded && 'loaded',
  ]
    .filter(Boolean)
    .join(' · ');
}
