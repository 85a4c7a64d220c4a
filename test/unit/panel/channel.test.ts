import assert from 'node:assert/strict';
import fc from 'fast-check';
import { longChat } from '../../../bench/panel-chat.ts';
import type { ChatEvent } from '../../../src/protocol/events.ts';
import { isPanelRequest, MAX_MESSAGE_CHARS } from '../../../src/protocol/panel.ts';
import { applyEvent, foldTranscript } from '../../../src/protocol/transcript.ts';
import { Channel } from '../../../src/vscode/panel/channel.ts';
import { findTrigger } from '../../../src/webview/composer/trigger.ts';
import { reveal } from '../../../src/webview/format.ts';

const started = (turn: string, message: any = { text: 'Hi' }): ChatEvent => ({
  type: 'turn-started',
  turn,
  at: '',
  model: 'm',
  message,
});

function open(events: ChatEvent[]) {
  const transcript = foldTranscript(events);
  const channel = new Channel((problem) => problem);
  const updates: any[] = [];
  let listener: (event: ChatEvent) => void;
  channel.follow({ id: 'chat', transcript, subscribe: (next) => ((listener = next), () => {}) });
  const connect = () => channel.connect((update) => updates.push(JSON.parse(JSON.stringify(update))));
  connect();
  const emit = (event: ChatEvent) => (applyEvent(transcript, event), listener(event));
  return { channel, transcript, updates, emit, connect };
}

describe("the panel's channel", () => {
  it('gives the webview the same turns as the chat, whenever it reloads', () => {
    const step = fc.oneof(
      fc.record({ type: fc.constantFrom('text-delta', 'thinking-delta'), text: fc.string() }),
      fc.constantFrom<any>(
        'reload',
        'state',
        { type: 'reply-discarded' },
        { type: 'reply', text: 'Done', thinking: '', calls: [] },
      ),
    );
    fc.assert(
      fc.property(fc.array(step), (steps) => {
        const { channel, transcript, updates, emit, connect } = open([started('one')]);
        for (const next of [...steps, 'state']) {
          if (next === 'reload') connect();
          else if (next === 'state') channel.set({ busy: true });
          else emit(next);
        }
        const seen = { title: '', turns: [] };
        for (const update of updates) {
          if (update.type === 'snapshot') seen.turns = update.turns;
          for (const event of update.events ?? []) applyEvent(seen, event);
        }
        assert.deepEqual(...([seen, transcript].map(({ turns }) => JSON.parse(JSON.stringify(turns))) as [any, any]));
      }),
      { seed: 1 },
    );
  });

  it('sends a long chat in small pages that add up to all of it', () => {
    const { channel, updates } = open(longChat(500));
    while (updates.at(-1).more) channel.sendEarlier(updates.at(-1).turns[0].id);
    const ids = updates.toReversed().flatMap(({ turns }) => turns.map(({ id }: any) => id));
    assert.deepEqual(
      ids,
      Array.from({ length: 500 }, (_, index) => `turn-${index + 1}`),
    );
    assert.ok(updates.every((update) => JSON.stringify(update).length < 60_000));
  });

  it('leaves files, images and results behind, but never cuts arguments', () => {
    const large = 'x'.repeat(1e6);
    const image = { mimeType: 'image/png', data: large };
    const call = { id: 'c', name: 'write', arguments: { text: 'y'.repeat(50_000) } };
    const { channel, updates, emit, connect } = open([]);
    emit(
      started('one', {
        text: 'Hi',
        attachments: [
          { label: 'a', text: large },
          { label: 'b', image },
        ],
      }),
    );
    emit({ type: 'reply', text: '', thinking: '', calls: [call] });
    emit({
      type: 'approval-asked',
      request: { call, reason: '', choices: ['once'], edit: { path: '/a', before: large, after: large } },
    });
    channel.set({});
    connect();
    const output = { text: large, images: [image], edit: { path: '/a', before: large, afterSha256: '' } };
    emit({ type: 'call-ended', call: 'c', outcome: 'ok', output, ms: 1 });
    channel.set({});
    connect();
    assert.ok(!JSON.stringify(updates).includes('x'.repeat(5000)));
    assert.deepEqual(updates[1].events[2].request.call, call);
    assert.deepEqual(updates[3].turns[0].parts[0].approval.call, call);
  });

  it('accepts only well-formed requests', () => {
    assert.ok(isPanelRequest({ type: 'decide', call: 'c', decision: 'once' }));
    for (const request of [
      null,
      'send',
      { type: 'constructor' },
      { type: 'send' },
      { type: 'send', text: 'x'.repeat(MAX_MESSAGE_CHARS + 1) },
      { type: 'decide', call: 'c', decision: 'yes' },
      { type: 'command', command: 'workbench.action.terminal.new' },
      { type: 'locate', texts: [1] },
      { type: 'attach-image', mimeType: 'image/svg+xml', data: '' },
    ]) {
      assert.equal(isPanelRequest(request), false);
    }
  });
});

describe("the panel's text", () => {
  it('completes a mention anywhere, a command at the start, and no address or path', () => {
    const query = (text: string) => findTrigger(text, text.length)?.query;
    assert.deepEqual(['see @src/a', '/to', 'me@example.com', 'in /etc', '@a b'].map(query), [
      '@src/a',
      '/to',
      undefined,
      undefined,
      undefined,
    ]);
  });

  it('spells out characters that would hide part of an argument', () => {
    assert.equal(reveal('a\u202eb\u200b\u{e0041}\r\x1b\té\r\n'), 'a\\u{202e}b\\u{200b}\\u{e0041}\\u{d}\\u{1b}\té\r\n');
  });
});
