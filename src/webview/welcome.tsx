import type { ComponentChildren, JSX } from 'preact';
import type { PanelState } from '../protocol/panel.ts';
import { counted, formatBytes } from '../protocol/wording.ts';
import { focusInput, Icon } from './controls.tsx';
import { Markdown } from './markdown/markdown.tsx';
import { ProblemBox } from './problem-box.tsx';
import { post } from './store.ts';

const WORKSPACE_EXAMPLES = ['What is this project about?', 'Which files are in this folder?', 'Find the TODO comments'];
const GENERAL_EXAMPLES = ['What can you help me with?', 'Write a regular expression for an ISO date'];

/** The empty chat: the next step towards a first answer. */
export function Welcome({ state }: { state: PanelState }): JSX.Element | null {
  const { readiness } = state;
  switch (readiness.kind) {
    case 'checking':
      return null;
    case 'no-model':
      return <FirstModel {...readiness.suggestion} pull={state.pull} />;
    case 'ready':
      return <Examples state={state} />;
    case 'blocked': {
      const { code, message, remedy, action } = readiness.problem;
      if (code !== 'ollama-unreachable') {
        return (
          <Screen icon="tools" title="One thing to fix first">
            <ProblemBox problem={readiness.problem} level="warning" />
          </Screen>
        );
      }
      return (
        <Screen icon="debug-disconnect" title="Start Ollama">
          <p>{message}</p>
          <Markdown text={remedy} />
          {action && (
            <button class="button" onClick={() => post({ type: 'fix', id: action.id })}>
              {action.title}
            </button>
          )}
          <p>This page moves on as soon as Ollama answers.</p>
        </Screen>
      );
    }
  }
}

function Screen({ icon, title, children }: { icon: string; title: string; children: ComponentChildren }): JSX.Element {
  return (
    <section class="welcome">
      <Icon name={icon} />
      <h2>{title}</h2>
      {children}
    </section>
  );
}

function Command(props: {
  command: 'connect' | 'addServer' | 'importServers' | 'pullModel';
  children: string;
}): JSX.Element {
  return (
    <button class="link" onClick={() => post({ type: 'command', command: props.command })}>
      {props.children}
    </button>
  );
}

function FirstModel({ name, bytes, pull }: { name: string; bytes: number; pull: PanelState['pull'] }): JSX.Element {
  const percent = pull?.fraction === undefined ? undefined : Math.floor(100 * pull.fraction);
  return (
    <Screen icon="cloud-download" title="Download a model">
      <p>
        Ollama is running, but has no model to chat with. <strong>{name}</strong> can use tools and fits this machine’s
        memory.
      </p>
      {pull && (
        <>
          <progress aria-label={`Downloading ${name}`} max={100} value={percent ?? 0} />
          <p>{percent === undefined ? pull.status : `${percent}% of ${formatBytes(bytes)}`}</p>
        </>
      )}
      <button
        class={pull ? 'button secondary' : 'button'}
        onClick={() => post({ type: pull ? 'cancel-pull' : 'pull' })}
      >
        {pull ? 'Cancel' : `Download (${formatBytes(bytes)})`}
      </button>
      {!pull && <Command command="pullModel">Choose another model</Command>}
    </Screen>
  );
}

function Examples({ state: { hasFolder, servers } }: { state: PanelState }): JSX.Element {
  const ask = (text: string): void => {
    post({ type: 'send', text });
    focusInput();
  };
  return (
    <Screen icon="comment-discussion" title={hasFolder ? 'Ask about your workspace' : 'Ask a local model'}>
      <p>
        Type <kbd>@</kbd> to attach context, or <kbd>/</kbd> for commands.
      </p>
      <div class="examples" role="group" aria-label="Example questions">
        {(hasFolder ? WORKSPACE_EXAMPLES : GENERAL_EXAMPLES).map((text) => (
          <button key={text} onClick={() => ask(text)}>
            {text}
          </button>
        ))}
      </div>
      {servers.total === 0 ? (
        <p>
          For more tools, <Command command="addServer">add an MCP server</Command> or{' '}
          <Command command="importServers">import yours</Command>.
        </p>
      ) : servers.untrusted > 0 ? (
        <p>
          {counted(servers.untrusted, 'MCP server')} not started yet.{' '}
          <Command command="connect">Review and connect</Command>
        </p>
      ) : (
        <p>
          {counted(servers.total, 'MCP server')}
          {servers.tools > 0 && ` · ${counted(servers.tools, 'tool')}`}
        </p>
      )}
    </Screen>
  );
}
