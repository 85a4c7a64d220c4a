import type { JSX } from 'preact';
import type { PanelState } from '../../protocol/panel.ts';
import { ChipLabel, focusInput, Icon, IconButton } from '../controls.tsx';
import { post } from '../store.ts';

export function Chips({ chips }: Pick<PanelState, 'chips'>): JSX.Element | null {
  if (chips.length === 0) return null;
  const detach = (id: string): void => {
    post({ type: 'detach', id });
    focusInput();
  };
  return (
    <ul class="chips" aria-label="Context">
      {chips.map(({ id, icon, label, detail }) => (
        <li key={id} class="chip" title={detail}>
          <ChipLabel icon={icon} label={label} />
          <IconButton icon="close" label={`Remove ${label}`} onClick={() => detach(id)} />
        </li>
      ))}
    </ul>
  );
}

export function Queue({ queue }: Pick<PanelState, 'queue'>): JSX.Element | null {
  if (queue.length === 0) return null;
  return (
    <ul class="queue" aria-label="Queued messages">
      {queue.map(({ id, text }) => (
        <li key={id} class="row" title="Sent after this answer">
          <Icon name="clock" />
          <span class="clipped">{text}</span>
          <IconButton icon="discard" label="Take back" onClick={() => post({ type: 'unqueue', id })} />
        </li>
      ))}
    </ul>
  );
}
