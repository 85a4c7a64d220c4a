import assert from 'node:assert/strict';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { longChat } from '../../../bench/panel-chat.ts';
import { until } from '../../support/scratch.ts';
import { shows } from '../../support/vscode-ui.ts';
import { setSideBarWidth, setTheme, THEMES } from './looks.ts';
import { call, type Window } from './window.ts';

export function chatTests(w: Window) {
  const row = (title: string) =>
    w.panel.getByRole('region', { name: 'Chat history' }).getByRole('listitem').filter({ hasText: title });

  it('edits and resends, and retries with another model', async () => {
    await w.ask('Name a colour', 'Red.');
    await w.ask('Another', 'Blue.');
    await w.button('Edit and resend').first().click();
    w.ollama.script.push('A cat.', 'A dog.');
    await w.panel.getByRole('textbox', { name: 'Edited question' }).fill('Name an animal');
    await w.page.keyboard.press('Enter');
    await w.ended('A cat.');
    assert.doesNotMatch(w.sent(), /colour|Another/);
    await w.choose('Retry with another model', 'seer:2b');
    await w.ended('A dog.');
    assert.equal(w.ollama.requests.at(-1).model, 'seer:2b');
    assert.equal(await w.turns.count(), 1);
  });

  it('goes on from a summary after /compact', async () => {
    await w.ask('My bicycle is green', 'Noted.');
    await w.send('/compact', 'The user owns a bicycle.');
    await shows(w.panel.getByRole('region', { name: 'Command output' }), 'owns a bicycle');
    await w.ask('What do I own?', 'A bicycle.');
    assert.match(w.sent(), /owns a bicycle/);
    assert.doesNotMatch(w.sent(), /is green/);
  });

  it('searches, renames, opens, exports and deletes chats, and tells nobody', async () => {
    await w.ask('Remember marker-4711', 'Kept by the zebra.');
    await w.titleAction('New chat');
    await w.panel.locator('.welcome').waitFor();
    w.requested.length = 0;
    await w.titleAction('Chat history');
    await row('What is this project about?').waitFor();
    await w.checkScreen();
    await w.panel.getByRole('textbox', { name: 'Search chats' }).fill('zebra');
    await row('What is this project about?').waitFor({ state: 'detached' });
    await w.button('Rename').click();
    await w.panel.getByRole('textbox', { name: 'Chat title' }).fill('Stripes');
    await w.page.keyboard.press('Enter');
    await w.button(/^Stripes/).click();
    await shows(w.turns, 'Kept by the zebra.');
    await shows(w.page.locator('.sidebar .pane-header'), 'Stripes');
    assert.deepEqual(w.requested, []);

    await w.titleAction('Chat history');
    await row('Stripes').getByRole('button', { name: 'Export as Markdown' }).click();
    await until(async () => (await w.ui.quick.locator('.quick-input-box input').inputValue()).endsWith('stripes.md'));
    await w.ui.quick.getByRole('button', { name: 'OK' }).click();
    await shows(w.page.locator('.tab.active'), 'stripes.md');
    assert.match(readFileSync(w.file('stripes.md'), 'utf8'), /marker-4711.*zebra/s);
    await w.closeEditors();

    await row('Stripes').getByRole('button', { name: 'Delete' }).click();
    await w.ui.answer('Stripes', 'Delete');
    await row('Stripes').waitFor({ state: 'detached' });
    await w.button('Back to the chat').click();
    await w.panel.locator('.welcome').waitFor();
  });

  it('opens a chat of 1,000 messages with a 5 MB result a page at a time', async () => {
    const home = path.join(w.home, 'pannier');
    const saved = path.join(
      home,
      readdirSync(home, { recursive: true, encoding: 'utf8' }).find((name) => name.endsWith('.jsonl'))!,
    );
    const header = readFileSync(saved, 'utf8').split('\n')[0];
    writeFileSync(
      path.join(path.dirname(saved), 'long.jsonl'),
      [header, ...longChat(500).map((event) => JSON.stringify(event)), ''].join('\n'),
    );
    await w.titleAction('Chat history');
    await w.button(/^Question 1\b/).click();
    await w.ended('Question 500');
    const shown = await w.turns.count();
    assert.ok(shown < 20);
    await w.panel.getByRole('region', { name: 'Conversation' }).evaluate((box) => box.scrollTo(0, 0));
    await until(async () => (await w.turns.count()) > shown);
  });

  it('comes back after a reload in mid-answer, and loads the model only once the input is used', async () => {
    await w.send('Take your time', call('read_file', { path: 'notes.txt' }), { content: 'Half an', hang: true });
    await shows(w.turns, 'Half an');
    await w.send('Queued');
    await w.button('Take back').waitFor();
    await w.input.fill('My next question');
    await Promise.all([w.page.waitForEvent('load', { timeout: 60_000 }), w.runCommand('Developer: Reload Window')]);
    w.ollama.warmups.length = 0;
    await w.panel.locator('body[data-ready]').waitFor({ timeout: 60_000 });
    await shows(w.turns, /Take your time.*read_file.*(Stopped|Interrupted)/);
    await w.button('Model: scripted').waitFor();
    assert.equal(await w.input.inputValue(), 'Queued\nMy next question');
    await sleep(1000);
    assert.equal(w.ollama.warmups.length, 0);
    await w.input.click();
    await until(() => w.ollama.warmups.length > 0);
    await w.input.fill('Use tally to add one to the counter');
    await until(() => JSON.stringify(w.ollama.warmups.at(-1)).includes('Adds one to the counter'));
  });

  it('comes back after a crash in mid-answer', async () => {
    await w.send('Read on', call('read_file', { path: 'notes.txt' }), { content: 'Nearly', hang: true });
    await shows(w.turns, 'Nearly');
    process.kill(w.extensionHostPid(), 'SIGKILL');
    await w.turns.filter({ hasText: /Read on.*read_file.*Interrupted/ }).waitFor({ timeout: 60_000 });
    await w.ask('Still there?', 'Yes.');
    assert.match(w.sent(), /Read on.*09:40/s);
  });

  it('suits light, dark and high-contrast themes at 250 px', async () => {
    await w.ask(
      'Show it all',
      { thinking: 'Hm.', calls: [{ name: 'read_file', arguments: { path: 'nowhere/at/all/missing-file.txt' } }] },
      '# Title\n\n> A [link](https://example.com) and `code`.\n\n| Day | A rather wide column | And another one |\n|-|-|-|\n| 1 | 2 | 3 |\n\n```ts\n// Why.\nconst text: string = say("a rather long line of code", 42);\n```',
    );
    await setSideBarWidth(w.page, 250);
    for (const theme of THEMES) {
      await setTheme(w, w.panel, theme);
      await w.checkScreen();
    }
  });
}
