import assert from 'node:assert/strict';
import { openTripWorkspace, PATIENCE_MS } from '../e2e/panel/notes-run.ts';

describe('the side panel on real weights', () => {
  it('answers a question about a file through a tool call', async function () {
    const { PANNIER_TEST_OLLAMA: url, PANNIER_TEST_MODEL: model } = process.env;
    if (!url || !model) {
      console.warn('SKIPPED: the side panel on real weights needs PANNIER_TEST_OLLAMA and PANNIER_TEST_MODEL.');
      this.skip();
    }
    const { vscode, turn, askAboutNotes } = await openTripWorkspace(url, model);
    try {
      await askAboutNotes();
      const all = await turn.innerText();
      assert.ok(await turn.locator('.call.ok', { hasText: /read.*notes\.txt/ }).count(), all);
      assert.match(await turn.locator('.reply').last().innerText(), /cycl|bike|coast|lighthouse/i);
      assert.match(all, /tokens read/);
    } finally {
      await vscode.close();
    }
  }).timeout(PATIENCE_MS + 120_000);
});
