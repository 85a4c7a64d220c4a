import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { until } from '../../support/scratch.ts';
import { shows } from '../../support/vscode-ui.ts';
import type { Window } from './window.ts';

const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==';

export function inputTests(w: Window) {
  const mention = async (typed: string, option: string | RegExp) => {
    await w.input.fill(typed);
    await w.panel.getByRole('option', { name: option }).first().click();
  };

  it('completes files, folders and commands from the keyboard', async () => {
    await w.input.fill('Explain @rou');
    await w.panel.getByRole('option', { name: 'route.js src', selected: true }).waitFor();
    await w.checkScreen();
    await w.input.press('Enter');
    assert.equal(await w.input.inputValue(), 'Explain src/route.js ');
    await mention('@sr', /^src$/);
    await shows(w.chips, /route\.js.*src/);
    await w.button('Remove src').click();
    await w.ask('Explain it', 'It plans.');
    assert.match(w.sent(), /return days \* 60/);
    assert.equal(await w.chips.count(), 0);

    await w.input.fill('/too');
    await w.panel.getByRole('option', { name: '/tools', selected: true }).waitFor();
    await w.input.press('Tab');
    await w.input.press('Enter');
    await shows(w.panel.getByRole('region', { name: 'Command output' }), 'read_file');
    await w.send('/nonsense');
    await shows(w.panel.locator('.problem'), 'There is no command /nonsense');
    assert.equal(await w.input.inputValue(), '/nonsense');
  });

  it('sends the active file with its unsaved changes once, and a secret one never', async () => {
    await w.openFile('notes.txt');
    await w.page.keyboard.insertText('Unsaved. ');
    await shows(w.chips, 'notes.txt');
    await w.ask('What is this?', 'Notes.');
    await w.ask('And now?', 'The same.');
    assert.equal(w.sent().match(/Unsaved\. The ferry/g)?.length, 1);
    await w.button('Remove notes.txt').click();
    await w.chips.waitFor({ state: 'detached' });
    await w.runCommand('View: Revert and Close Editor');

    await w.openFile('.env');
    await w.ask('And this?', 'Nothing came.');
    assert.doesNotMatch(w.sent(), /only-for-me/);
  });

  it('attaches Problems, a symbol and a selection', async () => {
    await w.openFile('broken.json');
    await w.page.locator('.squiggly-error').waitFor();
    await w.button('Remove broken.json').click();
    await mention('@prob', /^Problems/);
    await w.ask('Why?', 'A comma.');
    assert.match(w.sent(), /broken\.json:1: error: Expected comma/);

    await w.openFile('guide.md');
    await w.button('Remove guide.md').click();
    await w.mentionOnceKnown('punct', /Punctures/);
    await w.ask('How many?', 'Two.');
    assert.match(w.sent(), /Carry two tubes/);
    assert.doesNotMatch(w.sent(), /Hello\./);

    await w.openFile('long.txt');
    await w.page.keyboard.press('ArrowDown');
    await w.page.keyboard.press('Shift+End');
    await shows(w.chips, 'long.txt:2');
    await w.page.keyboard.press('Shift+F10');
    await w.page.getByRole('menuitem', { name: 'Ask Pannier' }).click({ delay: 200 });
    await w.panel.locator('#message:focus').waitFor();
    await w.closeEditors();
    await w.ask('Which line?', 'The second.');
    assert.match(w.sent(), /Line 2 of/);
    assert.doesNotMatch(w.sent(), /Line [13] of/);
  });

  it('attaches the git diff, or says that there is no repository and gives the message back', async () => {
    await mention('@diff', /^Git diff/);
    await shows(w.chips, 'Git diff');
    await w.send('What changed?');
    await shows(w.panel.locator('.problem'), 'not a git repository');
    assert.equal(await w.input.inputValue(), 'What changed?');

    execFileSync('git', ['init', '--quiet'], { cwd: w.file('.') });
    execFileSync('git', ['add', 'guide.md', '.env', '--force'], { cwd: w.file('.') });
    await w.ask('What changed?', 'A guide.');
    assert.match(w.sent(), /^\+Carry two tubes/m);
    assert.doesNotMatch(w.sent(), /only-for-me/);
  });

  it('attaches a folder from the Explorer, and keeps the draft while hidden', async () => {
    await w.input.fill('Half a thought');
    writeFileSync(w.file('fresh.txt'), '');
    await w.page.locator('.activitybar').getByRole('tab', { name: 'Explorer' }).click();
    // The Explorer reuses its rows for other files while it catches up with the disk.
    await shows(w.page.locator('.explorer-folders-view'), 'fresh.txt');
    await w.ui.menu(w.page.locator('.explorer-folders-view').getByText('src', { exact: true }), 'Ask Pannier');
    await shows(w.chips, 'src');
    assert.equal(await w.input.inputValue(), 'Half a thought');
    await w.ask('What is in it?', 'One file.');
    assert.match(w.sent(), /route\.js/);
  });

  it('describes the models, switches thinking, and takes images for a vision model only', async () => {
    const paste = () =>
      w.input.evaluate((field, base64) => {
        const clipboardData = new DataTransfer();
        clipboardData.items.add(
          new File([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))], 'a.png', { type: 'image/png' }),
        );
        field.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true }));
      }, PIXEL);
    await w.choose(/^Thinking: /, 'Think first');
    await w.button('Thinking: Think first').waitFor();
    await w.ask('Think hard', 'Done.');
    assert.equal(w.ollama.requests.at(-1).think, true);
    await paste();
    await shows(w.panel.locator('.problem'), 'cannot see images');

    await w.button('Model: scripted').press('Enter');
    await shows(w.panel.getByRole('menuitemradio', { checked: true }), '2.5 GB · tools · thinking · loaded');
    await shows(w.panel.getByRole('menuitemradio', { name: 'giant:cloud' }), 'leaves this machine');
    await w.checkScreen();
    await w.page.keyboard.press('ArrowDown');
    await shows(w.panel.locator('.menu :focus'), 'seer:2b1.4 GB · vision');
    await w.page.keyboard.press('Enter');
    await w.button('Model: seer:2b').waitFor();
    await paste();
    await shows(w.chips, 'Pasted image');
    await w.ask('What colour?', 'Red.');
    assert.deepEqual(w.ollama.requests.at(-1).messages.at(-1).images, [PIXEL]);
    await w.send('/model scripted');
    await w.button('Model: scripted').waitFor();
  });

  it("offers a real server's resources and prompts", async () => {
    const args = [path.resolve('node_modules/@modelcontextprotocol/server-everything/dist/index.js')];
    writeFileSync(w.file('.mcp.json'), JSON.stringify({ servers: { demo: { command: process.execPath, args } } }));
    await w.button('Review and connect').click();
    await w.ui.answer('server-everything', 'Start');
    await shows(w.panel.locator('.welcome'), /MCP servers? · \d\d tools/);
    await mention('@architecture', /^architecture\.md/);
    await mention('@dynamic/text', /^Dynamic Text/);
    await w.ui.type('Dynamic Text', 'demo://resource/dynamic/text/7');
    await shows(w.chips, /architecture.*Dynamic Text/);
    await w.ask('Compare them', 'They differ.');
    assert.match(w.sent(), /Architecture.*Resource 7/s);

    await mention('/args', /demo\.args-prompt/);
    await w.send(`${await w.input.inputValue()}city=Bergen`, 'Rain.');
    await w.ended('Rain.');
    assert.match(w.sent(), /weather in Bergen/);
  });

  it('queues a message during an answer, and gives the queue back on Stop', async () => {
    let finish!: () => void;
    const last = `${JSON.stringify({ done: true, message: { content: 'One.' } })}\n`;
    await w.send('First', { respond: (response) => (finish = () => response.end(last)) });
    await w.send('Second', { content: 'Two', hang: true });
    await w.send('Third');
    await shows(w.panel.getByRole('list', { name: 'Queued messages' }), /Second.*Third/);
    await w.checkScreen();
    (await until(() => finish))();
    await shows(w.turns, /Second.*Two/);
    await w.input.press('Escape');
    await w.ended('Stopped');
    assert.equal(await w.input.inputValue(), 'Third');
    assert.equal(await w.turns.count(), 2);
  });
}
