import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { scratch, until } from '../../support/scratch.ts';
import { fixtureEntry, linesOf } from '../../support/servers/fixture.ts';
import { serveHttp } from '../../support/servers/http.ts';
import { shows } from '../../support/vscode-ui.ts';
import type { Window } from './window.ts';

const call = (name: string, args: object = {}) => ({ calls: [{ name, arguments: args }] });

export function participantTests(w: Window) {
  const counter = path.join(scratch(), 'counter');
  const count = (label: string) => w.ask('Use the count tool', call('count', { label }), `Counted ${label}.`);

  before(async () => {
    w.writeServers({ tally: fixtureEntry({ only: 'count', counter }) });
    await w.runCommand('Pannier: Connect MCP servers');
    await w.answer(/tally/, 'Start');
    await w.toast('Connected').waitFor();
    await w.runCommand('Notifications: Clear All Notifications');
  });

  it('reads a file unasked, and shows the call and the file', async () => {
    const reply = await w.ask('When is the ferry?', call('read_file', { path: 'notes.txt' }), 'At twenty to ten.');
    await shows(reply, 'At twenty to ten.');
    await shows(reply, 'Ran read_file');
    await shows(reply, /Used 1 reference/);
    assert.match(w.sent(), /09:40/);
  });

  it('remembers the conversation with its tool results, until /clear', async () => {
    await shows(await w.ask('Say that again', 'Again.'), 'Again.');
    assert.match(w.sent(), /When is the ferry.*09:40.*twenty to ten.*Say that again/);
    await shows(await w.ask('/clear'), 'forgotten');
    await shows(await w.ask('Who goes there?', 'Nobody.'), 'Nobody.');
    assert.doesNotMatch(w.sent(), /ferry/);
  });

  it('runs slash commands without the model', async () => {
    const before = w.ollama.requests.length;
    await shows(await w.ask('/servers'), 'tally');
    assert.equal(w.ollama.requests.length, before);
  });

  it('asks before a call that changes something, with its arguments, and heeds the answer', async () => {
    const reply = await count('first');
    await shows(reply, /label:\s"first"/);
    await reply.getByRole('button', { name: 'Deny' }).click();
    await shows(reply, 'Counted first.');
    assert.deepEqual(linesOf(counter), []);

    // Until the new reply is drawn, the last one has the same buttons.
    await shows(await count('second'), /label:\s"second"/);
    await reply.getByRole('button', { name: 'Allow for this chat' }).click();
    await shows(reply, 'Counted second.');
    await shows(await count('third'), 'Counted third.');
    assert.deepEqual(linesOf(counter), ['second', 'third']);
  });

  it('asks again in a new chat, and lists "always" in the Servers view until it is revoked', async () => {
    await shows(await w.ask('/clear'), 'forgotten');
    const reply = await count('fourth');
    await reply.getByRole('button', { name: 'Always allow' }).click();
    await shows(reply, 'Counted fourth.');
    await w.showServers();
    await w.menu(w.tree(/^count /), 'Revoke approval');
    await w.tree('Always allowed').waitFor({ state: 'detached' });
  });

  it('shows the diff of an edit before writing it, and can undo it', async () => {
    const plan = () => readFileSync(path.join(w.folder, 'plan.txt'), 'utf8');
    const edit = call('edit_file', { path: 'plan.txt', old_text: 'tent', new_text: 'stove' });
    const reply = await w.ask('Edit plan.txt: replace tent with stove', edit, 'Edited.');
    await shows(w.page.locator('.editor-instance .monaco-diff-editor'), 'stove');
    assert.equal(plan(), 'Pack the tent.\n');
    await reply.getByRole('button', { name: 'Allow once' }).click();
    await shows(reply, 'Edited.');
    assert.equal(plan(), 'Pack the stove.\n');
    await reply.getByRole('button', { name: 'Undo edits' }).click();
    await until(() => plan() === 'Pack the tent.\n');
  });

  it('sends an attached file, with its unsaved changes', async () => {
    await w.page.keyboard.press('ControlOrMeta+P');
    await w.page.keyboard.insertText('plan.txt');
    await w.pick('plan.txt');
    await w.page.locator('.editor-instance .view-lines', { hasText: 'Pack' }).click();
    await w.page.keyboard.insertText('And a kettle.');
    await w.runCommand('Chat: Add File to Chat');
    await shows(await w.ask('What is in it?', 'A plan.'), 'A plan.');
    assert.match(w.sent(), /And a kettle/);
    await w.runCommand('View: Revert and Close Editor');
  });

  it('loads no image and offers no command link, however the text is split', async () => {
    const loaded: unknown[] = [];
    const { url } = await serveHttp((request, response) => (loaded.push(request.url), response.end()));
    const text = `![a](${url}/a) ![b][b] <img src="${url}/c">\n\n[b]: ${url}/b\n\n[run](command:pannier.showLogs) <command:pannier.showLogs> The end.`;
    const reply = await w.ask('Show a picture', { content: [...text] });
    await shows(reply, 'The end.');
    assert.equal(await reply.locator('.rendered-markdown').locator('img, a[data-href^="command:"]').count(), 0);
    assert.deepEqual(loaded, []);
  });

  it('stops in mid-answer, and takes the next question', async () => {
    await shows(await w.ask('Go on for ever', { content: ['Once upon a time there was '], hang: true }), 'Once upon');
    await w.page.keyboard.press('ControlOrMeta+Escape');
    await until(() => w.ollama.open === 0);
    await shows(await w.ask('Be brief', 'Brief.'), 'Brief.');
  });

  it('rebuilds the conversation after a reload', async () => {
    // In a browser, VS Code saves its own chats only every five seconds.
    await w.page.waitForTimeout(8000);
    await Promise.all([w.runCommand('Developer: Reload Window'), w.page.waitForEvent('load')]);
    await shows(w.page.locator('.statusbar-item'), 'scripted:latest');
    await shows(w.page.locator('.interactive-response'), 'Brief.');
    await shows(await w.ask('Still there?', 'Still here.'), 'Still here.');
    assert.match(w.sent(), /Be brief.*Brief\..*Still there/);
    assert.doesNotMatch(w.sent(), /Who goes there/);
  });
}
