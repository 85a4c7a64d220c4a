import type { JSX } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { Announcer } from './announcer.tsx';
import { Composer } from './composer/composer.tsx';
import { IconButton } from './controls.tsx';
import { History } from './history.tsx';
import { Markdown } from './markdown/markdown.tsx';
import { ProblemBox } from './problem-box.tsx';
import { post, useView } from './store.ts';
import { Scroller } from './transcript/scroller.tsx';
import { TurnView } from './transcript/turn.tsx';
import { Waiting } from './transcript/waiting.tsx';
import { Welcome } from './welcome.tsx';

export function App(): JSX.Element {
  const { chat, turns, more, state } = useView();
  const { history, note, problem, readiness } = state;
  const last = turns.at(-1);
  useLayoutEffect(() => void document.body.toggleAttribute('data-ready', chat !== ''), [chat]);

  const empty = turns.length === 0 && !more && !note && !state.busy;
  return (
    <main>
      <h1 class="spoken">Pannier chat</h1>
      {history && <History chats={history.chats} current={history.open} />}
      <div class="chat" hidden={!!history}>
        {empty ? (
          <Welcome state={state} />
        ) : (
          <Scroller key={chat} first={turns[0]?.id} more={more}>
            {turns.map((turn) => (
              <TurnView
                key={turn.id}
                turn={turn}
                idle={!state.busy}
                models={turn === last ? state.models : undefined}
              />
            ))}
            {state.busy && (!last || last.outcome) && <Waiting />}
            {note && (
              <section class="note" aria-label="Command output">
                <Markdown key={note} text={note} />
                <IconButton icon="close" label="Dismiss" onClick={() => post({ type: 'dismiss', what: 'note' })} />
              </section>
            )}
          </Scroller>
        )}
        {!empty && readiness.kind === 'blocked' && readiness.problem.code !== last?.problem?.code && (
          <ProblemBox problem={readiness.problem} level="warning" />
        )}
      </div>
      {problem && (
        <ProblemBox problem={problem} level="error" onClose={() => post({ type: 'dismiss', what: 'problem' })} />
      )}
      <Composer state={state} lastText={last?.message.text} />
      <Announcer />
    </main>
  );
}
