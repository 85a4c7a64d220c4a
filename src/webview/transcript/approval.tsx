import type { JSX } from 'preact';
import type { ApprovalRequest, Decision } from '../../protocol/tools.ts';
import { DECISION_LABELS } from '../../protocol/wording.ts';
import { focusInput, Icon } from '../controls.tsx';
import { fileName, reveal } from '../format.ts';
import { Menu } from '../menu.tsx';
import { post } from '../store.ts';
import { Arguments, Origin, Repairs } from './call.tsx';

/** Nothing here folds, scrolls or is cut: the buttons come after the last character of the arguments. */
export function Approval({ request: { call, reason, choices, edit } }: { request: ApprovalRequest }): JSX.Element {
  const decide = (decision: Decision): void => {
    post({ type: 'decide', call: call.id, decision });
    focusInput();
  };
  const lasting = choices
    .filter((choice) => choice === 'chat' || choice === 'always')
    .map((choice) => ({ label: DECISION_LABELS[choice], choose: () => decide(choice) }));
  return (
    <div class="call asking" role="group" aria-label={`Approve ${call.name}`}>
      <div class="call-title">
        <Icon name="shield" />
        <strong>Allow {reveal(call.name)}?</strong>
      </div>
      <div class="call-body">
        <p>{reveal(reason)}</p>
        <Origin call={call} />
        <Arguments values={call.arguments} />
        <Repairs call={call} />
        {edit && (
          <button class="link" onClick={() => post({ type: 'show-diff', call: call.id })}>
            Show the diff of {fileName(edit.path)}
          </button>
        )}
        <div class="buttons">
          <span class="split">
            <button class="button" onClick={() => decide('once')}>
              {DECISION_LABELS.once}
            </button>
            {lasting.length > 0 && (
              <Menu label="More ways to allow" class="button" items={lasting}>
                <Icon name="chevron-down" />
              </Menu>
            )}
          </span>
          <button class="button secondary" onClick={() => decide('deny')}>
            {DECISION_LABELS.deny}
          </button>
        </div>
      </div>
    </div>
  );
}
