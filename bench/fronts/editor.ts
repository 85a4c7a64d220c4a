// The panel and the participant, in one real VS Code.
import type { Frame } from 'playwright-core';
import { workbench } from '../../test/support/vscode-ui.ts';
import { startVSCode } from '../../test/support/vscode.ts';
import type { Front, Timed } from './front.ts';
import type { Stage } from './stage.ts';

const PATIENCE_MS = 60_000;
const FINISHED_REPLY = '.interactive-response.chat-most-recent-response:not(.chat-response-loading)';
/** VS Code keeps the participant's history, so it can only be made by sending every turn. */
const MOST_TYPED_TURNS = 10;

/** Times in the page, from Enter to the frame that shows the ending, since the driver's own steps take longer. */
function timingIn(frame: Frame, place: string, send: () => Promise<unknown>): Timed {
  return async (ending) => {
    await frame.evaluate(`window.timed = new Promise((resolve) => addEventListener('keydown', function begin({ key }) {
      if (key !== 'Enter') return;
      removeEventListener('keydown', begin, true);
      const started = performance.now();
      let allowed = false;
      requestAnimationFrame(function look() {
        const ms = performance.now() - started;
        if (document.querySelector('${place}')?.textContent.includes(${JSON.stringify(ending)})) return resolve(ms);
        if (ms > ${PATIENCE_MS}) return resolve(undefined);
        const buttons = allowed ? [] : document.querySelectorAll('main button, .chat-most-recent-response .monaco-button');
        const allow = [...buttons].find((button) => button.textContent.trim() === 'Allow once');
        allow?.click();
        allowed ||= !!allow;
        requestAnimationFrame(look);
      });
    }, true)), 0`);
    await send();
    const ms = await frame.evaluate<number | undefined>('window.timed');
    if (ms === undefined) throw new Error(`"${ending}" was never shown.`);
    return ms;
  };
}

export async function openEditor(stage: Stage): Promise<{ panel: Front; participant: Front }> {
  const settings = { 'pannier.ollama.url': stage.env.OLLAMA_HOST, 'pannier.model': 'scripted:latest' };
  const vscode = await startVSCode({ workspace: stage.folder, settings, env: stage.env });
  const { page, close } = vscode;
  const ui = workbench(page);
  page.setDefaultTimeout(PATIENCE_MS);
  const view = await vscode.openPanel();
  const frame = await (await view.locator('body[data-ready]').elementHandle())?.ownerFrame();
  if (!frame) throw new Error('The panel did not open.');

  const reconnect = async (): Promise<void> => {
    await vscode.runCommand('Pannier: Connect MCP servers');
    await ui.answer(/things/, 'Start');
    await ui.toast('Connected').waitFor();
    await vscode.runCommand('Notifications: Clear All Notifications');
  };

  const input = view.getByRole('textbox', { name: 'Message' });
  // The space closes the list of commands, which would take the Enter.
  const type = (text: string): Promise<void> => input.fill(`${text} `).then(() => input.press('Enter'));
  const panel: Front = {
    async prepare({ text, turns }) {
      await type('/clear');
      await view.locator('.welcome').waitFor();
      if (turns) {
        const { title } = stage.saveChat(turns);
        await page.locator('.sidebar .pane-header').first().hover();
        await page.locator('.sidebar').getByRole('button', { name: 'Chat history', exact: true }).click();
        await view.getByRole('region', { name: 'Chat history' }).getByText(title).click();
        await view.locator('article', { hasText: `Question ${turns}` }).waitFor();
      }
      return timingIn(frame, 'main .chat', () => type(text));
    },
    reconnect,
    close,
  };

  const ask = (text: string): Promise<unknown> => vscode.askChat(`@pannier ${text} `);
  const participant: Front = {
    async prepare({ text, turns = 0 }) {
      if (turns > MOST_TYPED_TURNS) return undefined;
      await timingIn(page.mainFrame(), FINISHED_REPLY, () => ask('/clear'))('forgotten');
      for (let at = 1; at <= turns; at++)
        await timingIn(page.mainFrame(), FINISHED_REPLY, () => ask(`Question ${at}`))(`Question ${at}`);
      return timingIn(page.mainFrame(), FINISHED_REPLY, () => ask(text));
    },
    reconnect,
    close,
  };
  return { panel, participant };
}
