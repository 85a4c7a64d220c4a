// Usage, after `npm run package`: tsx test/e2e/panel/screenshots.ts OLLAMA_URL MODEL [FOLDER]
// Writes models.png, panel.png and edit.png from a real run, into docs/images by default.
// Look at them before committing: the model decides what they show.
import { setTimeout as sleep } from 'node:timers/promises';
import { setSideBarWidth, setTheme } from './looks.ts';
import { openTripWorkspace } from './notes-run.ts';

const [url, model, folder = 'docs/images'] = process.argv.slice(2);
if (!url || !model) throw new Error('Give the address of an Ollama and the name of a model.');

const EDIT = 'In notes.txt, change the ferry time from 09:40 to 10:15';

const { vscode, ui, panel, turn, ask, askAboutNotes } = await openTripWorkspace(url, model);
const { page } = vscode;

async function shoot(name: string, part = '.monaco-workbench') {
  await page.mouse.move(800, 10);
  await sleep(1500);
  await page.locator(part).screenshot({ path: `${folder}/${name}.png` });
  console.log(`${folder}/${name}.png`);
}

try {
  await page.setViewportSize({ width: 1100, height: 660 });
  await setSideBarWidth(page, 400);
  await setTheme(vscode, panel, 'Dark Modern');
  await vscode.runCommand('Notifications: Clear All Notifications');

  await askAboutNotes();
  console.log(await turn.innerText());
  await vscode.runCommand('Go to File...');
  await ui.quick.locator('.quick-input-box input').fill('notes');
  await ui.pick('notes.txt');
  await page.locator('.tab.active', { hasText: 'notes.txt' }).waitFor();
  await shoot('panel');

  await panel.getByRole('button', { name: /^Model: / }).click();
  await shoot('models', '.part.sidebar');
  await page.keyboard.press('Escape');

  await vscode.runCommand('Pannier: New chat');
  await panel.locator('.welcome').waitFor();
  await ask(EDIT);
  const shown = await turn.innerText();
  if (!shown.includes('Show the diff'))
    throw new Error(`The model proposed no edit with Pannier's own tool:\n${shown}`);
  await page.locator('.monaco-diff-editor .line-insert').first().waitFor();
  await shoot('edit');
} finally {
  await vscode.close();
}
