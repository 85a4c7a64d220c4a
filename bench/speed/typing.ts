// The wait that a user feels: from Enter to the model's first token, in the panel of a real VS Code.
import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '../../test/support/scratch.ts';
import { openTripWorkspace } from '../../test/e2e/panel/notes-run.ts';
import { NOTES_QUESTION } from '../rig.ts';
import { emptyCache, type Bench } from './peers.ts';
import { startRecorder, WINDOW } from './recorder.ts';

// 50 words a minute, and a glance at the question before sending it.
const KEY_MS = 240;
const GLANCE_MS = 1000;

export async function measureTyping(bench: Bench): Promise<{ seconds: number; activationMs: number }> {
  const recorder = await startRecorder(bench.url);
  const { vscode, input, panel, turn, ask } = await openTripWorkspace(recorder.url, bench.model);
  try {
    // Pannier's one look at the model's template is not part of a usual chat.
    await ask('Hello');
    await panel.locator('body').click({ position: { x: 1, y: 1 } });
    await vscode.runCommand('Pannier: New chat');
    await vscode.page.locator('.part.editor').click();
    await sleep(20_000);
    await emptyCache(bench, WINDOW, false);
    recorder.exchanges.length = 0;
    await input.click();
    await input.pressSequentially(NOTES_QUESTION, { delay: KEY_MS });
    await sleep(GLANCE_MS);
    const sent = performance.now();
    await input.press('Enter');
    const seconds = ((await until(() => recorder.exchanges[0]?.firstByte, 300_000)) - sent) / 1000;
    await turn.locator('footer').waitFor();
    await vscode.runCommand('Developer: Show Running Extensions');
    const row = await vscode.page
      .locator('.runtime-extensions-editor .monaco-list-row', { hasText: 'Pannier' })
      .innerText();
    return { seconds, activationMs: Number(/(\d+)\s*ms/.exec(row)?.[1]) };
  } finally {
    await vscode.close();
    recorder.close();
  }
}
