import assert from 'node:assert/strict';
import { startScriptedOllama } from '../../support/scripted-ollama.ts';
import { shows } from '../../support/vscode-ui.ts';
import { call, type Window } from './window.ts';

export function firstRunTests(w: Window) {
  it('leads from no Ollama to a first answer, offline and signed in to nothing', async () => {
    const empty = await startScriptedOllama([call('read_file', { path: 'notes.txt' }), 'It is about a trip.'], {
      models: [],
    });
    const welcome = w.panel.locator('.welcome');
    try {
      await shows(welcome, `Ollama is not running at ${w.address.url}`);
      await w.checkScreen();

      w.address.state.stallPulls = true;
      w.address.leadTo(empty.url);
      await w.button(/^Download \([\d.]+ [MG]B\)/).click();
      await shows(welcome, '50% of');
      await w.checkScreen();
      await w.button('Cancel').click();

      w.address.state.stallPulls = false;
      await w.button(/^Download \(/).click();
      await w.button('add an MCP server').waitFor();
      await w.checkScreen();
      await w.button('What is this project about?').click();
      await w.ended('It is about a trip.');
      assert.equal(empty.requests.length, 2);
    } finally {
      w.address.leadTo(w.ollama.url);
      await empty.close();
    }
  });

  it('says that the chosen model has gone, with the button that fixes it', async () => {
    await w.ask('Are you there?');
    await w.turns.last().getByRole('button', { name: 'Select model' }).click();
    await w.ui.quick.locator('.monaco-list-row', { hasText: 'scripted' }).click();
    await w.button('Model: scripted').waitFor();
    w.ollama.script.push('Here I am.');
    await w.button('Retry').click();
    await w.ended('Here I am.');
  });
}
