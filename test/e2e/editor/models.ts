import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { until } from '../../support/scratch.ts';
import { serveHttp } from '../../support/servers/http.ts';
import { shows } from '../../support/vscode-ui.ts';
import type { Window } from './window.ts';

export function modelTests(w: Window) {
  const settingsFile = () => path.join(w.profile, 'User', 'settings.json');

  async function select(name: string) {
    await w.runCommand('Pannier: Select model');
    await w.pick(name);
    await shows(w.page.locator('.statusbar-item'), name);
  }

  /** The model's name in the status bar tells when the change has arrived. */
  async function pointAt(url: string, model: string) {
    const settings = JSON.parse(readFileSync(settingsFile(), 'utf8'));
    await w.runCommand('Preferences: Open User Settings (JSON)');
    await w.page.locator('.editor-instance .view-lines', { hasText: 'telemetry' }).click();
    await w.page.keyboard.press('ControlOrMeta+A');
    await w.page.keyboard.press('Delete');
    await w.page.keyboard.insertText(
      JSON.stringify({ ...settings, 'pannier.ollama.url': url, 'pannier.model': model }),
    );
    await w.page.keyboard.press('ControlOrMeta+S');
    await shows(w.page.locator('.statusbar-item'), model);
  }

  before(() => w.writeServers({}));

  it('asks once before anything goes to a cloud model', async () => {
    await select('big:cloud');
    const before = w.ollama.requests.length;
    const reply = await w.ask('A secret');
    await w.answer(/cloud model big:cloud/, 'Cancel');
    await shows(reply, /cloud/);
    assert.equal(w.ollama.requests.length, before);
    await w.ask('No secret', 'From afar.');
    await w.answer(/cloud model big:cloud/, 'Send');
    await shows(reply, 'From afar.');
    await shows(await w.ask('Again', 'Unasked.'), 'Unasked.');
  });

  it('answers with the selected model', async () => {
    await select('second:latest');
    await shows(await w.ask('Hello', 'From the second.'), 'From the second.');
    assert.equal(w.ollama.requests.at(-1).model, 'second:latest');
  });

  it('pulls a model from the walkthrough', async () => {
    await w.runCommand('Welcome: Open Walkthrough...');
    await w.pick('Get started with Pannier');
    await w.page.getByRole('heading', { name: 'Pull a model' }).click();
    await w.page.locator('.getting-started-step.expanded').getByRole('button', { name: 'Pull a model' }).click();
    await w.type('fits this machine', 'fresh:1b');
    await w.toast('fresh:1b is installed.').waitFor();
    await select('fresh:1b');
  });

  it('checks the setup, and names what fails', async () => {
    w.writeServers({ broken: { command: 'no-such-program' } });
    w.ollama.script.splice(0, Infinity, ...Array(4).fill('I would rather not call a tool.'));
    await w.showServers();
    await w.tree('broken').waitFor();
    await w.runCommand('Pannier: Check setup');
    await w.answer(/Start what/, 'Start');
    await shows(w.quick, /2 of \d checks failed/);
    await w.quick.locator('.monaco-list-row', { hasText: 'no-such-program' }).click();
    await w.toast('no-such-program').getByRole('button', { name: 'Open mcp.json' }).waitFor();
    w.writeServers({});
  });

  it("sends saved headers to a team's Ollama, shows a pull's progress, and cancels it", async () => {
    const seen: Record<string, unknown> = {};
    const team = await serveHttp(({ url, headers }, response) => {
      if (url !== '/api/pull') return response.writeHead(401).end();
      seen.key = headers['x-team-key'];
      response.on('close', () => (seen.closed = true));
      response.write(`${JSON.stringify({ status: 'pulling', digest: 'a', total: 100, completed: 42 })}\n`);
    });
    await pointAt(team.url, 'team:latest');
    await (await w.ask('Hello')).getByRole('button', { name: 'Set headers' }).click();
    await w.type('Type one header', 'X-Team-Key: open-sesame');
    await w.type('save X-Team-Key', '');
    await w.toast('secret storage').waitFor();

    await w.runCommand('Pannier: Pull a model');
    await w.type('fits this machine', 'slow:1b');
    await w
      .toast(/Pulling slow:1b.*42%/)
      .getByRole('button', { name: 'Cancel' })
      .click();
    await until(() => seen.closed);
    assert.equal(seen.key, 'open-sesame');
    assert.doesNotMatch(readFileSync(settingsFile(), 'utf8'), /sesame/);

    team.close();
    await (await w.ask('Anyone?')).getByRole('button', { name: 'Open settings' }).waitFor();
  });
}
