import type { JSX } from 'preact';
import { memo } from 'preact/compat';
import { describeStats } from '../../protocol/events.ts';
import type { ModelSummary } from '../../protocol/status.ts';
import { answerOf, editsOf, type Part, type ReplyPart, type Turn } from '../../protocol/transcript.ts';
import { counted, dotted } from '../../protocol/wording.ts';
import { CopyButton, focusInput, Fold, Icon, IconButton } from '../controls.tsx';
import { fileName, formatDuration } from '../format.ts';
import { Markdown } from '../markdown/markdown.tsx';
import { Menu } from '../menu.tsx';
import { modelItems } from '../model-items.ts';
import { ProblemBox } from '../problem-box.tsx';
import { post } from '../store.ts';
import { Approval } from './approval.tsx';
import { CallCard } from './call.tsx';
import { Question } from './question.tsx';
import { Waiting } from './waiting.tsx';

interface Props {
  turn: Turn;
  idle: boolean;
  /** Given to the last turn only, which is the one that can be tried again. */
  models?: ModelSummary[];
}

export const TurnView = memo(({ turn, idle, models }: Props) => {
  const { id, parts, outcome, problem, activity } = turn;
  const showsItsOwnProgress = parts.some((part) =>
    part.kind === 'call'
      ? part.state === 'asking' || part.state === 'running'
      : part.kind === 'reply' && isThinking(part),
  );
  return (
    <article>
      <Question turn={id} message={turn.message} editable={idle} last={!!models} />
      {parts.map((part, index) => (
        <PartView key={index} turn={id} part={part} />
      ))}
      {!outcome && !showsItsOwnProgress && <Waiting key={activity?.kind} activity={activity} />}
      {problem && <ProblemBox problem={problem} level={outcome === 'failed' ? 'error' : 'warning'} />}
      {outcome && <Edits turn={turn} idle={idle} />}
      {outcome && <Footer turn={turn} models={idle ? models : undefined} />}
    </article>
  );
});

const isThinking = ({ streaming, text, thinking }: ReplyPart): boolean => streaming && !text && !!thinking;

const PartView = memo(({ turn, part }: { turn: string; part: Part }) => {
  if (part.kind === 'call')
    return part.approval ? <Approval request={part.approval} /> : <CallCard turn={turn} part={part} />;
  if (part.kind === 'notice')
    return <ProblemBox problem={part.problem} level={part.problem.file ? 'warning' : 'info'} />;
  const active = isThinking(part);
  const title = (
    <>
      <Icon name={active ? 'loading' : 'lightbulb'} spin={active} />
      {active ? 'Thinking' : 'Thoughts'}
    </>
  );
  return (
    <>
      {part.thinking && (
        <div class="thinking">
          <Fold title={title}>
            <Markdown text={part.thinking} streaming={active} />
          </Fold>
        </div>
      )}
      {part.text && (
        <div class="reply">
          <Markdown text={part.text} streaming={part.streaming} />
        </div>
      )}
    </>
  );
});

function Edits({ turn, idle }: { turn: Turn; idle: boolean }): JSX.Element | null {
  const files = [...new Set(editsOf(turn).map(({ path }) => path))];
  if (files.length === 0) return null;
  const what = files.length > 1 ? counted(files.length, 'file') : files.map(fileName);
  const undo = (): void => {
    post({ type: 'undo', turn: turn.id });
    focusInput();
  };
  return (
    <div class="edits" title={files.join('\n')}>
      <Icon name={turn.editsUndone ? 'discard' : 'diff'} />
      <span class="clipped">{`${turn.editsUndone ? 'Undid the edits to' : 'Edited'} ${what}`}</span>
      {!turn.editsUndone && (
        <button class="button secondary" disabled={!idle} onClick={undo}>
          Undo
        </button>
      )}
    </div>
  );
}

function Footer({ turn, models }: { turn: Turn; models?: ModelSummary[] }): JSX.Element {
  const { id, model, ms, stats, outcome } = turn;
  const answer = answerOf(turn);
  const retry = (model: string): void => {
    post({ type: 'retry', turn: id, model });
    focusInput();
  };
  const ending = { answered: '', stopped: 'Stopped', failed: '', interrupted: 'Interrupted' }[outcome ?? 'answered'];
  return (
    <footer>
      <div class="row">
        {models && <IconButton icon="refresh" label="Retry" onClick={() => retry('')} />}
        {models && models.length > 1 && (
          <Menu label="Retry with another model" class="narrow" items={modelItems(models, model, retry)}>
            <Icon name="chevron-down" />
          </Menu>
        )}
        {answer && <CopyButton label="Copy answer" text={answer} />}
        <span class="clipped" title={stats && describeStats(stats)}>
          {dotted(ending, model, ms && formatDuration(ms))}
        </span>
      </div>
      {stats && models && (
        <p class="stats">
          {describeStats(stats)
            .split(' · ')
            .map((figure) => (
              <span>{figure}</span>
            ))}
        </p>
      )}
    </footer>
  );
}
