import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { scratch, until } from '../../support/scratch.ts';
import { FIXTURE, fixtureEntry, isAlive, linesOf } from '../../support/servers/fixture.ts';
import { shows } from '../../support/vscode-ui.ts';
import type { Window } from './window.ts';

export function serverTests(w: Window) {
  const pids = path.join(scratch(), 'pids');
  const good = fixtureEntry({ only: 'echo,count', pids });
  const running = () => linesOf(pids).filter(isAlive);

  it('shows whole command lines, and starts nothing until "Start"', async () => {
    w.writeServers({ good, bad: { command: 'no-such-[program](command:x)' } });
    await w.runCommand('Pannier: Connect MCP servers');
    assert.ok((await w.answer(/Start what/, 'Cancel')).includes([good.command, ...good.args].join(' ')));
    assert.deepEqual(linesOf(pids), []);

    await w.runCommand('Pannier: Connect MCP servers');
    await w.answer(/Start what/, 'Start');
    await w.toast('Connected 1 of 2 MCP servers, with 2 tools.').waitFor();
    await w.toast('no-such-').getByRole('button', { name: 'Open mcp.json' }).waitFor();
    assert.equal(await w.toast('no-such-').locator('.notification-list-item-message a').count(), 0);
    await shows(w.page.locator('.statusbar-item'), '1/2 MCP · scripted:latest');
  });

  it('lists each server with its state, source, tools and token costs', async () => {
    await w.showServers();
    await shows(w.tree('bad'), 'failed');
    await shows(w.tree('good'), /running · \d+ tokens · mcp.json/);
    await w.tree('good').locator('.monaco-tl-twistie').click();
    await shows(w.tree('echo'), /\d+ tokens/);
  });

  it('restarts, stops and starts a server, and shows its log', async () => {
    await w.menu(w.tree('good'), 'Restart');
    await until(() => linesOf(pids).length === 2 && running().length === 1);
    await shows(w.tree('good'), 'running');
    await w.menu(w.tree('good'), 'Stop');
    await shows(w.tree('good'), 'stopped');
    assert.deepEqual(running(), []);
    await w.menu(w.tree('good'), 'Start');
    await shows(w.tree('good'), 'running');
    await w.menu(w.tree('bad'), 'Show log');
    await shows(w.page.locator('.output-view'), 'no-such-');
  });

  it('switches a tool and a server off, and on again', async () => {
    const cost = async () => Number(/(\d+) tokens/.exec(await w.tree('good').innerText())?.[1]);
    const before = await cost();
    await w.tree('echo').getByRole('checkbox').click();
    await until(async () => (await cost()) < before);
    await w.tree('echo').getByRole('checkbox').click();
    await until(async () => (await cost()) === before);
    await w.tree('good').getByRole('checkbox').click();
    await shows(w.tree('good'), /off ·/);
    await until(() => running().length === 0);
    await w.tree('good').getByRole('checkbox').click();
    await shows(w.tree('good'), 'stopped');
  });

  it('asks again once an approval is revoked', async () => {
    await w.menu(w.tree('good'), 'Revoke approval to start');
    await shows(w.tree('good'), 'not approved');
  });

  it('shows a command that no dialog could hold in an editor, to its end', async () => {
    w.writeServers({ long: { command: 'node', args: ['x'.repeat(1500), 'the-end'] } });
    await w.menu(w.tree('long'), 'Start');
    await shows(w.page.locator('.editor-instance .view-lines'), 'the-end');
    await w.pick('Cancel');
    await shows(w.tree('long'), 'not approved');
  });

  it('adds a server, and keeps the comments of its file', async () => {
    w.writeServers({});
    await w.runCommand('Pannier: Add server');
    for (const preset of ['filesystem', 'fetch', 'sqlite', 'git', 'memory']) await w.row(preset).waitFor();
    await w.pick('Another server…');
    await w.type('command line', `"${process.execPath}" "${FIXTURE}"`);
    await w.type('short name', 'added');
    await w.pick(`In ${path.basename(w.folder)}`);
    await w.answer(/added: /, 'Start');
    await shows(w.tree('added'), 'running');
    assert.match(readFileSync(path.join(w.folder, 'mcp.json'), 'utf8'), /^\/\/ Ours\.[^]*"added"/);
  });

  it("imports another host's server into the user's file, not the repository", async () => {
    mkdirSync(path.join(w.home, '.cursor'));
    const mcpServers = { borrowed: fixtureEntry({ only: 'big' }) };
    writeFileSync(path.join(w.home, '.cursor', 'mcp.json'), JSON.stringify({ mcpServers }));
    await w.runCommand('Pannier: Import servers');
    await w.pick('borrowed');
    await w.quick.getByRole('button', { name: 'OK' }).click();
    await shows(w.tree('borrowed'), 'stopped');
    assert.match(readFileSync(path.join(w.home, 'pannier', 'mcp.json'), 'utf8'), /borrowed/);
  });

  it("offers `pannier serve` to VS Code's own agent, which can start it", async () => {
    await w.runCommand('MCP: List Servers');
    await w.pick('Pannier local models');
    await w.pick('Start Server');
    await w.runCommand('MCP: List Servers');
    await w.pick('Pannier local models');
    await w.pick('Show Output');
    await shows(w.page.locator('.output-view'), /Discovered\s11\stools/);
    assert.equal(await w.tree(/Pannier/).count(), 0);
    await w.runCommand('View: Close All Editors');
  });
}
