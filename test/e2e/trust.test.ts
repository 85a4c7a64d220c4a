import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { scratch, until } from '../support/scratch.ts';
import { startScriptedOllama } from '../support/scripted-ollama.ts';
import { fixtureEntry, isAlive, linesOf } from '../support/servers/fixture.ts';
import { shows } from '../support/vscode-ui.ts';
import { openWindow, type Window } from './editor/window.ts';

describe('a cloned workspace with two folders', function () {
  this.timeout(180_000);
  const pids = path.join(scratch(), 'pids');
  const entry = fixtureEntry({ only: 'echo', pids, fault: 'stubborn' });
  const config = JSON.stringify({ servers: { same: entry } });
  let theirs: Awaited<ReturnType<typeof startScriptedOllama>>;
  let w: Window;

  before(async () => {
    theirs = await startScriptedOllama(['From theirs.']);
    const root = scratch({ 'one/mcp.json': config, 'two/.vscode/mcp.json': config });
    const workspace = path.join(root, 'both.code-workspace');
    const settings = { 'pannier.ollama.url': theirs.url, mcp: { servers: { shared: entry } } };
    writeFileSync(workspace, JSON.stringify({ folders: [{ path: 'one' }, { path: 'two' }], settings }));
    const userFiles = { 'mcp.json': JSON.stringify({ servers: { mine: fixtureEntry({ only: 'count' }) } }) };
    w = await openWindow({
      workspace,
      trust: 'ask',
      userFiles,
      settings: { 'security.workspace.trust.startupPrompt': 'never' },
    });
  });
  afterEach(function () {
    return w.tidy(this.currentTest!);
  });
  after(() => Promise.all([w?.close(), theirs.close()]));

  it("gets neither its servers nor its Ollama in Restricted Mode, where the user's own work", async () => {
    await w.runCommand('Pannier: Connect MCP servers');
    await w.toast('Connected 1 of 1 MCP server,').waitFor();
    await w.toast('Restricted Mode').waitFor();
    await w.runCommand('Notifications: Clear All Notifications');
    // Newer versions of VS Code offer their Chat view no model in Restricted Mode.
    const panel = await w.openPanel();
    w.ollama.script.push('From mine.');
    await panel.locator('.examples').waitFor();
    await panel.getByRole('textbox', { name: 'Message' }).fill('Hello');
    await panel.getByRole('button', { name: 'Send', exact: true }).click();
    await shows(panel.locator('.reply'), 'From mine.');
    await w.runCommand('View: Show Explorer');
    assert.deepEqual([linesOf(pids), theirs.requests], [[], []]);
  });

  it('still has to ask for its Ollama, and for its servers, once it is trusted', async () => {
    await w.runCommand('Workspaces: Manage Workspace Trust');
    await w.page.getByRole('button', { name: 'Trust', exact: true }).click();
    await w.page.getByText('You trust this workspace').waitFor();
    // Some versions show it in a dialog, and others in a tab.
    const dialog = w.page.locator('.monaco-modal-editor-block');
    if (await dialog.count())
      await dialog
        .getByRole('button', { name: /^Close/ })
        .first()
        .click();
    await shows(w.page.locator('.statusbar-item'), '/4 MCP');

    const reply = await w.ask('Hello again');
    await w.page.locator('.monaco-dialog-box', { hasText: theirs.url }).waitFor();
    assert.deepEqual([linesOf(pids), theirs.requests, theirs.warmups], [[], [], []]);
    await w.answer(theirs.url, 'Start');
    assert.match(
      await w.answer(/fixture/, 'Start'),
      /one\/mcp\.json[^]*two\/\.vscode\/mcp\.json[^]*both\.code-workspace/,
    );
    await shows(reply, 'From theirs.');
  });

  it('leaves no server behind when the window closes', async () => {
    await w.runCommand('Pannier: Connect MCP servers');
    await w.toast('Connected 4 of 4').waitFor();
    assert.equal(linesOf(pids).filter(isAlive).length, 3);
    await w.page.goto('about:blank');
    await until(() => !linesOf(pids).some(isAlive));
  });
});
