import type { JSX } from 'preact';
import type { ShownProblem } from '../protocol/panel.ts';
import { Fold, Icon, IconButton } from './controls.tsx';
import { fileName } from './format.ts';
import { post } from './store.ts';

interface Props {
  problem: ShownProblem;
  level: 'error' | 'warning' | 'info';
  onClose?(): void;
}

export function ProblemBox({ problem, level, onClose }: Props): JSX.Element {
  const { message, remedy, file, line, detail, action } = problem;
  return (
    <div class={`problem ${level}`}>
      <Icon name={level} />
      <div class="problem-text">
        <p>
          {file && <span title={file}>{`${fileName(file)}${line ? `:${line}` : ''}: `}</span>}
          {message} <span class="remedy">{remedy}</span>
        </p>
        {detail && (
          <Fold title="Details">
            <pre>{detail}</pre>
          </Fold>
        )}
        {action && (
          <button class="button secondary" onClick={() => post({ type: 'fix', id: action.id })}>
            {action.title}
          </button>
        )}
      </div>
      {onClose && <IconButton icon="close" label="Dismiss" onClick={onClose} />}
    </div>
  );
}
