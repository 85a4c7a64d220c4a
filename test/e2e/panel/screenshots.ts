// Usage, after `npm run package`: tsx test/e2e/panel/screenshots.ts OLLAMA_URL MODEL
// Writes docs/images from a real run. Look at them before committing: the model decides what they show.
import { setTimeout as sleep } from 'node:timers/promises';
import { setSideBarWidth, setTheme } from './looks.ts';
import { openTripWorkspace } from './notes-run.ts';

const [url, model] = process.argv.slice(2);
if (!url || !model) throw new Error('Give the address of an Ollama and the name of a model.');

const { vscode, ui, panel, turn, askAboutNotes } = await openTripWorkspace(url, model);
const { page } = vscode;

async function shoot(name: string, part = '.monaco-workbench') {
  await page.mouse.move(800, 10);
  await sleep(1500);
  await page.locator(part).screenshot({ path: `docs/images/${name}.png` });
  console.log(`docs/images/${name}.png`);
}

try {
  await page.setViewportSize({ width: 1100, height: 660 });
  await setSideBarWidth(page, 400);
  await setTheme(vscode, panel, 'Dark Modern');
  await vscode.runCommand('Notifications: Clear All Notifications');
  await panel.getByRole('button', { name: /^Model: / }).click();
  await shoot('models', '.part.sidebar');
  await page.keyboard.press('Escape');

  await askAboutNotes();
  console.log(await turn.innerText());
  await vscode.runCommand('Go to File...');
  await ui.quick.locator('.quick-input-box input').fill('notes');
  await ui.pick('notes.txt');
  await page.locator('.tab.active', { hasText: 'notes.txt' }).waitFor();
  await shoot('panel');
} finally {
  await vscode.close();
}
