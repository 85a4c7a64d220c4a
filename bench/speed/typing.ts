// The wait that a user feels: from Enter to the model's first token, in the panel of a real VS Code.
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { scratch, until } from '../../test/support/scratch.ts';
import { openTripWorkspace } from '../../test/e2e/panel/notes-run.ts';
import { makeHost, NOTES_QUESTION } from '../rig.ts';
import { emptyCache, type Bench } from './peers.ts';
import { startRecorder, WINDOW } from './recorder.ts';

// 50 words a minute, and a glance at the question before sending it.
const KEY_MS = 240;
const GLANCE_MS = 1000;

export async function measureTyping(bench: Bench): Promise<number> {
  const recorder = await startRecorder(bench.url);
  const { vscode, panel } = await openTripWorkspace(recorder.url, bench.model);
  const input = panel.getByRole('textbox', { name: 'Message' });
  try {
    // The one look at the model's template is no part of a usual chat, so another host makes it beforehand.
    const cache = path.join(vscode.home, 'pannier', 'cache');
    const host = makeHost(scratch(), {}, { ollamaUrl: bench.url, model: bench.model }, cache);
    await host.models.open(undefined, 'never', AbortSignal.timeout(300_000));
    await vscode.page.locator('.part.editor').click();
    // VS Code is still busy starting.
    await sleep(15_000);
    await emptyCache(bench, WINDOW, false);
    recorder.exchanges.length = 0;
    await input.click();
    await input.pressSequentially(NOTES_QUESTION, { delay: KEY_MS });
    await sleep(GLANCE_MS);
    const sent = performance.now();
    await input.press('Enter');
    return ((await until(() => recorder.exchanges[0]?.firstByte, 300_000)) - sent) / 1000;
  } finally {
    await vscode.close();
    recorder.close();
  }
}
