import type { JSX } from 'preact';
import { RESULT_PREVIEW_CHARS } from '../../protocol/panel.ts';
import type { JsonObject, ToolCall, ToolOutput } from '../../protocol/tools.ts';
import type { CallPart } from '../../protocol/transcript.ts';
import { ChipLabel, Fold, Icon } from '../controls.tsx';
import { fileName, formatDuration, reveal } from '../format.ts';
import { post } from '../store.ts';

const SUMMARY_CHARS = 120;
/** They would push the file's name out of sight. */
const LONG_FOLDERS = /^[^\s:]{20,1000}\/(?=[^\s/]+$)/;
const MAX_REFERENCES = 8;

const STATES: Record<CallPart['state'], { icon: string; label: string }> = {
  waiting: { icon: 'circle-large', label: 'Waiting' },
  asking: { icon: 'shield', label: 'Needs approval' },
  running: { icon: 'loading', label: 'Running' },
  ok: { icon: 'check', label: 'Done' },
  error: { icon: 'error', label: 'Failed' },
  denied: { icon: 'circle-slash', label: 'Denied' },
  invalid: { icon: 'warning', label: 'Invalid' },
  cancelled: { icon: 'circle-slash', label: 'Cancelled' },
  unknown: { icon: 'question', label: 'Outcome unknown' },
};

export function CallCard({ turn, part }: { turn: string; part: CallPart }): JSX.Element {
  const { call, state, progress, output, ms = 0 } = part;
  const { icon, label } = STATES[state];
  const plain = Object.values(call.arguments).filter((value) => typeof value !== 'object');
  const summary = plain.find((value) => typeof value === 'string') ?? plain.join(', ');
  const aside = state === 'error' || state === 'invalid' ? output?.text : progress;
  const title = (
    <>
      <Icon name={icon} spin={state === 'running'} />
      <span class="name clipped">{call.name}</span>
      <span class="summary clipped">{summary.replace(LONG_FOLDERS, '…/').slice(0, SUMMARY_CHARS)}</span>
      {state === 'ok' && <span class="spoken">{label}</span>}
      <span class="state">{state === 'ok' ? formatDuration(ms) : label}</span>
    </>
  );
  return (
    <div class={`call ${state}`}>
      <Fold title={title}>
        <div class="call-body">
          <Origin call={call} />
          <Arguments values={call.arguments} />
          {output && <Result place={{ turn, call: call.id }} output={output} />}
        </div>
      </Fold>
      {aside && <p class="aside clamped">{aside.slice(0, 2 * SUMMARY_CHARS)}</p>}
      <Repairs call={call} />
    </div>
  );
}

export function Origin({ call: { server } }: { call: ToolCall }): JSX.Element | null {
  return server ? <p class="detail">From the MCP server {reveal(server)}</p> : null;
}

export function Repairs({ call: { repairs = [] } }: { call: ToolCall }): JSX.Element | null {
  if (repairs.length === 0) return null;
  return (
    <p class="aside">
      <Icon name="wrench" />
      <span>Repaired: {repairs.join('; ')}</span>
    </p>
  );
}

export function Arguments({ values }: { values: JsonObject }): JSX.Element {
  const entries = Object.entries(values);
  if (entries.length === 0) return <p class="detail">No arguments</p>;
  return (
    <dl>
      {entries.map(([name, value]) => (
        <div key={name}>
          <dt>{reveal(name)}</dt>
          <dd>
            <pre>{reveal(value && typeof value === 'string' ? value : JSON.stringify(value, null, 2))}</pre>
          </dd>
        </div>
      ))}
    </dl>
  );
}

function Result({ place, output }: { place: { turn: string; call: string }; output: ToolOutput }): JSX.Element {
  const { text, images = [], references = [] } = output;
  return (
    <div class="result">
      <p class="detail">Result</p>
      <pre tabIndex={0}>{text.slice(0, RESULT_PREVIEW_CHARS) || '(no text)'}</pre>
      {text.length > RESULT_PREVIEW_CHARS && (
        <button class="link" onClick={() => post({ type: 'open-result', ...place })}>
          Open the whole result
        </button>
      )}
      {images.map(({ mimeType, data }) =>
        data ? (
          <img alt="Returned by the tool" src={`data:${mimeType};base64,${data}`} />
        ) : (
          <p class="detail">An image too large to show here</p>
        ),
      )}
      <div class="chips">
        {references.slice(0, MAX_REFERENCES).map(({ path, line }, index) => (
          <button class="chip" title={path} onClick={() => post({ type: 'open-reference', ...place, index })}>
            <ChipLabel icon="file" label={fileName(path) + (line ? `:${line}` : '')} />
          </button>
        ))}
      </div>
    </div>
  );
}
