import type { JSX } from 'preact';
import type { PanelState, Thinking } from '../../protocol/panel.ts';
import { Icon } from '../controls.tsx';
import { Menu } from '../menu.tsx';
import { modelItems } from '../model-items.ts';
import { post } from '../store.ts';

const MODES = [
  { singleTurn: false, icon: 'tools', label: 'Agent', detail: 'Calls tools until it can answer' },
  { singleTurn: true, icon: 'debug-step-over', label: 'Single turn', detail: 'At most one tool call, then the answer' },
] as const;

const THINKING: Record<Thinking, { icon: string; label: string; detail: string }> = {
  auto: { icon: 'lightbulb-sparkle', label: 'Automatic', detail: 'Pannier’s default for this model' },
  on: { icon: 'lightbulb', label: 'Think first', detail: 'Slower; can help with hard questions' },
  off: { icon: 'zap', label: 'Answer at once', detail: 'Fastest' },
};

export function ModePicker({ singleTurn }: { singleTurn: boolean }): JSX.Element {
  const { icon, label } = MODES[singleTurn ? 1 : 0];
  const items = MODES.map((mode) => ({
    ...mode,
    checked: mode.singleTurn === singleTurn,
    choose: () => post({ type: 'set-single-turn', singleTurn: mode.singleTurn }),
  }));
  return (
    <Menu label={`Mode: ${label}`} class={singleTurn ? 'mode on' : 'mode'} items={items}>
      <Icon name={icon} />
      <span class="wide-only">{label}</span>
    </Menu>
  );
}

export function ModelPicker({ state: { readiness, models } }: { state: PanelState }): JSX.Element {
  const model = readiness.kind === 'ready' ? readiness.model : undefined;
  const items = [
    ...modelItems(models, model?.name, (name) => post({ type: 'set-model', model: name })),
    { label: 'Pull a model…', choose: () => post({ type: 'command', command: 'pullModel' }) },
    { label: 'Model settings…', choose: () => post({ type: 'command', command: 'openSettings' }) },
  ];
  const name = model?.name.replace(/:latest$/, '') ?? (readiness.kind === 'checking' ? 'Model' : 'No model');
  return (
    <Menu
      label={`Model: ${name}${model?.cloud ? ' (cloud)' : ''}`}
      class="model"
      items={items}
      onOpen={() => post({ type: 'refresh' })}
    >
      {model?.cloud && <Icon name="cloud" />}
      <span class="clipped">{name}</span>
      <Icon name="chevron-down" />
    </Menu>
  );
}

export function ThinkingPicker({ thinking }: { thinking: Thinking }): JSX.Element {
  // The setting is typed by hand, so it can hold anything.
  const { icon, label } = THINKING[thinking] ?? THINKING.auto;
  const items = (['auto', 'on', 'off'] as const).map((choice) => ({
    ...THINKING[choice],
    checked: choice === thinking,
    choose: () => post({ type: 'set-thinking', thinking: choice }),
  }));
  return (
    <Menu label={`Thinking: ${label}`} items={items}>
      <Icon name={icon} />
    </Menu>
  );
}
