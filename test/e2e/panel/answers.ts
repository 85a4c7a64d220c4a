import assert from 'node:assert/strict';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { until } from '../../support/scratch.ts';
import { shows } from '../../support/vscode-ui.ts';
import { call, type Window } from './window.ts';

export function answerTests(w: Window) {
  it('shows thinking, a repaired call, the answer and its figures', async () => {
    await w.ask(
      'Read notes.txt',
      { thinking: 'I need the file.', ...call('readFile', { path: 'notes.txt' }) },
      'It is at **09:40**.',
    );
    await shows(w.panel.locator('.call.ok'), /read_file.*notes\.txt.*\d ms.*Repaired: /);
    await shows(w.panel.locator('.reply strong'), '09:40');
    await shows(w.panel.locator('footer'), /tokens read, [\d,]+ reused.*20 tokens\/s.*window \d+% full/);
    assert.doesNotMatch(await w.turns.innerText(), /I need the file|Bring the tent/);
    await w.button('Thoughts').click();
    await w.button(/^read_file/).click();
    await shows(w.turns, /I need the file.*Bring the tent/s);
    await shows(w.panel.getByRole('status'), 'It is at');
    await w.checkScreen();
  });

  it('follows AGENTS.md and the model settings', async () => {
    await w.ask('How far is it?', 'Far.');
    assert.match(w.sent(), /Give distances in furlongs/);
    assert.match(w.sent(), /Be a cheerful guide/);
    const { temperature, num_ctx } = w.ollama.requests.at(-1).options;
    assert.deepEqual([temperature, num_ctx], [0.7, 6144]);
  });

  it('searches the workspace, and opens a hit at its line', async () => {
    await w.ask('Where is the route planned?', call('search_files', { query: 'planRoute' }), 'Found.');
    await w.button(/^search_files/).click();
    await w.button('route.js:3').click();
    await shows(w.page.locator('.statusbar'), 'Ln 3, Col 1');
    await w.closeEditors();
  });

  it('draws a long table and a long paragraph as one each, once they have ended', async () => {
    const rows = `| Day | Place |\n|-|-|\n${'| 1 | Bay |\n'.repeat(70)}`;
    const content = [
      rows,
      '| 2 | Thelongestplacenameofthemall |\n',
      '\n',
      ...Array(3).fill('It goes on. '.repeat(200)),
    ];
    await w.ask('List the days', { content, delayMs: 100 });
    const widths = await w.panel.locator('td:last-child').evaluateAll((all) => all.map((cell) => cell.clientWidth));
    assert.equal(widths.length, 71);
    assert.equal(new Set(widths).size, 1);
    assert.ok(widths[0]! > 150);
    assert.equal(await w.panel.locator('.reply p').innerText(), 'It goes on. '.repeat(600).trim());
  });

  it('opens a file reference at its line, and copies and inserts code', async () => {
    await w.ask('Where is it?', 'See src/route.js:4, not missing.js:2.\n\n```js\nconst km = 60;\n```');
    await w.panel.getByRole('link', { name: 'src/route.js:4' }).click();
    await shows(w.page.locator('.statusbar'), 'Ln 4, Col 1');
    assert.equal(await w.panel.getByRole('link').count(), 1);
    await shows(w.panel.locator('.hljs-keyword'), 'const');
    await w.button('Copy code').click();
    await w.button('Copied').waitFor();
    assert.equal(await w.page.evaluate('navigator.clipboard.readText()'), 'const km = 60;');
    await w.button('Insert at cursor').click();
    await shows(w.page.locator('.editor-instance .view-line'), /const.km.=.60;..return/);
    await w.runCommand('View: Revert and Close Editor');
  });

  it('runs no script, loads no image and follows no command link from output', async () => {
    const { origin } = new URL(w.ollama.url);
    const output = [
      `<script>document.title = "ran"</script>\n\n<img src="${origin}/a.png" onerror="document.title = 'ran'">`,
      `![photo](${origin}/b.png) [run](command:workbench.action.closeSidebar) [js](javascript:void(0))`,
      `<a href="command:pannier.newChat">new</a> <vscode://pannier.pannier/x> Array<string> &lt;b&gt;`,
    ].join('\n\n');
    await w.ask('Show <b>markup</b>', output);
    const reply = w.panel.locator('.reply');
    assert.match(await reply.innerText(), /<script>.*<img src.*Array<string> <b>/s);
    assert.equal(await w.turns.locator('script, img, b').count(), 0);
    const links = await reply.locator('[href]').evaluateAll((all) => all.map((link) => link.getAttribute('href')));
    assert.deepEqual(
      links.filter((href) => !href!.startsWith(origin)),
      [],
    );
    // Were markup ever to get in, the page's policy would still stop it.
    const blocked = await reply.evaluate(
      (element, url) =>
        new Promise((resolve) => {
          element.ownerDocument.addEventListener('securitypolicyviolation', (event) =>
            resolve(event.effectiveDirective),
          );
          element.ownerDocument.createElement('img').src = url;
        }),
      `${origin}/blocked`,
    );
    assert.equal(blocked, 'img-src');
    assert.deepEqual(
      w.requested.filter((url) => url.endsWith('.png') && url.startsWith(origin)),
      [],
    );
  });

  it('writes nothing before the diff is approved, and undoes the turn', async () => {
    const before = readFileSync(w.file('long.txt'), 'utf8');
    const reasoning = 'Plan first. I will update it.';
    const edit = call('edit_file', { path: 'long.txt', old_text: 'Line 7 of the plan.', new_text: reasoning });
    const diff = w.page.locator('.monaco-diff-editor');
    await w.send('Edit long.txt', edit, 'Left alone.');
    await shows(diff, 'Plan');
    await w.button('Deny').click();
    await w.ended('Left alone.');
    await diff.waitFor({ state: 'hidden' });
    assert.equal(readFileSync(w.file('long.txt'), 'utf8'), before);

    await w.send('Edit long.txt after all', edit, 'Changed.');
    await shows(diff, 'Plan');
    await shows(w.panel.getByRole('group', { name: 'Approve edit_file' }), reasoning);
    await w.checkScreen();
    assert.equal(readFileSync(w.file('long.txt'), 'utf8'), before);
    await w.button('Allow once').click();
    await w.ended('Changed.');
    assert.notEqual(readFileSync(w.file('long.txt'), 'utf8'), before);
    await w.button('Undo').click();
    await shows(w.turns, 'Undid the edits to long.txt');
    assert.equal(readFileSync(w.file('long.txt'), 'utf8'), before);

    await w.send('Edit long.txt once more', edit, 'Changed again.', 'Better not.');
    await w.button('Allow once').click();
    await w.ended('Changed again.');
    await w.button('Retry').click();
    await w.ui.answer('Undo the edits first?', 'Undo edits');
    await w.ended('Better not.');
    assert.equal(readFileSync(w.file('long.txt'), 'utf8'), before);
  });

  it('creates a file, keeps the bytes around an edit, and refuses one that is ambiguous or stale', async () => {
    const menu = (dish: string) => Buffer.from(`Caf\xe9\r\n${dish}\r\nTea\r\nTea\r\n`, 'latin1');
    const edit = (old_text: string, new_text: string) => call('edit_file', { path: 'menu.txt', old_text, new_text });
    writeFileSync(w.file('menu.txt'), menu('Soup'));
    const create = call('edit_file', { path: 'bill.txt', old_text: '', new_text: 'Paid.\n' });
    await w.send('Edit menu.txt and create bill.txt', edit('Tea', 'Milk'), edit('Soup', 'Stew'), create, 'Both done.');
    await shows(w.page.locator('.tab.active'), 'menu.txt (proposed edit)');
    await w.panel.locator('.call.error').waitFor();
    await w.button('Allow once').click();
    await shows(w.page.locator('.tab.active'), 'bill.txt (proposed new file)');
    await w.button('Allow once').click();
    await w.ended('Edited 2 files');
    assert.deepEqual(readFileSync(w.file('menu.txt')), menu('Stew'));
    assert.equal(readFileSync(w.file('bill.txt'), 'utf8'), 'Paid.\n');

    await w.send('Edit menu.txt again', edit('Stew', 'Pie'), 'Too late.', 'Too late.');
    await w.button('Allow once').waitFor();
    writeFileSync(w.file('menu.txt'), menu('Stew and bread'));
    await w.button('Allow once').click();
    await w.ended('Failed');
    assert.deepEqual(readFileSync(w.file('menu.txt')), menu('Stew and bread'));
  });

  it('shows the whole arguments of an MCP call, and keeps a large result out of the page', async () => {
    const args = [path.resolve('test/support/servers/fixture.mjs'), '--only', 'count,big'];
    writeFileSync(w.file('mcp.json'), JSON.stringify({ servers: { tally: { command: process.execPath, args } } }));
    await w.button('Review and connect').click();
    await w.ui.answer('fixture.mjs', 'Start');
    await shows(w.panel.locator('.welcome'), '1 MCP server · 2 tools');

    const label = `${'long '.repeat(1200)}\u202eEND`;
    await w.send(
      'Use tally to count',
      call('count', { label }),
      call('count', { label: 'again' }),
      call('big', { bytes: 5e6 }),
      'Counted.',
    );
    const shown = await w.panel.locator('.call.asking dd').textContent();
    assert.equal(shown, label.replace('\u202e', '\\u{202e}'));
    await w.choose('More ways to allow', 'Allow for this chat');
    await w.ended('Counted.');
    assert.equal(await w.panel.locator('.call.ok').count(), 3);
    await w.button(/^big/).click();
    await w.button('Open the whole result').click();
    await shows(w.page.locator('.tab.active'), 'Tool result');
    assert.ok((await w.panel.locator('main').innerHTML()).length < 20_000);
    await w.closeEditors();
  });

  it("completes a server's name, and keeps an “Always allow” given by keyboard for other chats", async () => {
    await w.input.fill('Use @tal');
    await w.panel.getByRole('option', { name: 'tally MCP server', selected: true }).waitFor();
    await w.input.press('Enter');
    assert.equal(await w.input.inputValue(), 'Use tally ');
    w.ollama.script.push(call('count', { label: 'first' }), 'Once.');
    await w.input.press('Enter');
    await w.button('Deny').waitFor();
    for (const key of ['Shift+Tab', 'Shift+Tab', 'Enter']) await w.page.keyboard.press(key);
    await shows(w.panel.locator('.menu :focus'), 'Allow for this chat');
    for (const key of ['ArrowDown', 'Enter']) await w.page.keyboard.press(key);
    await w.ended('Once.');

    await w.newChat();
    await w.ask('Use tally again', call('count', { label: 'second' }), 'Unasked.');
    assert.equal(await w.panel.locator('.call.ok').count(), 1);
  });

  it('tells what was left out of the window, and leads to the line of a broken config', async () => {
    writeFileSync(w.file('large.txt'), 'Pack the tent, the stove and the maps.\n'.repeat(2000));
    writeFileSync(w.file('.mcp.json'), '{\n  "servers": {\n    "half": { "command" }\n');
    await w.mentionOnceKnown('large', 'large.txt');
    await shows(w.chips, 'large.txt');
    await shows(w.page.locator('[id="status.problems"]'), /[1-9]/);
    await w.ask('Sum it up', 'Packing.');
    await shows(w.panel.locator('.problem.info'), 'To fit its window');
    await w.checkScreen();
    await w.button('Open .mcp.json').click();
    await shows(w.page.locator('.statusbar'), 'Ln 3,');
    await w.closeEditors();
    rmSync(w.file('.mcp.json'));
  });

  it('makes at most one call in single-turn mode', async () => {
    await w.choose('Mode: Agent', 'Single turn');
    await w.button('Mode: Single turn').waitFor();
    const calls = ['notes.txt', 'long.txt'].map((path) => ({ name: 'read_file', arguments: { path } }));
    await w.ask('Read both files', { calls }, 'I read one.');
    assert.equal(await w.panel.locator('.call.ok').count(), 1);
    await w.choose('Mode: Single turn', 'Agent');
  });

  it('stays put, and keeps a selection, while the answer grows', async () => {
    let write!: (content: string) => void;
    await w.send('Tell a long story', {
      respond: (response) => (write = (content) => response.write(`${JSON.stringify({ message: { content } })}\n`)),
    });
    await shows(w.panel.locator('.activity'), /Reading [\d,]+ tokens/);
    await until(() => write);
    const grow = (text: string) => (write(text), shows(w.panel.locator('.reply'), text.trim().slice(-8)));
    const scroller = w.panel.getByRole('region', { name: 'Conversation' });
    const place = () =>
      scroller.evaluate((box) => ({ top: box.scrollTop, left: box.scrollHeight - box.scrollTop - box.clientHeight }));
    await grow(`${'A paragraph.\n\n'.repeat(60)}Pick these words`);
    await until(async () => (await place()).left < 2);

    await w.panel
      .locator('.reply p')
      .last()
      .dblclick({ position: { x: 8, y: 8 } });
    await grow(' and a few more');
    assert.equal(await scroller.evaluate((box) => String(box.ownerDocument.getSelection()).trim()), 'Pick');

    await scroller.click({ position: { x: 3, y: 200 } });
    await w.page.mouse.wheel(0, -300);
    await until(async () => (await place()).left > 290);
    const { top } = await place();
    await grow(`${'\n\nMore.'.repeat(20)} The end.`);
    assert.equal((await place()).top, top);
    await w.button('Scroll to the end').click();
    await until(async () => (await place()).left < 2);
    await w.button('Stop').click();
    await w.ended('Stopped');
    await until(() => w.ollama.open === 0);
  });
}
