import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { startScriptedOllama } from '../../support/scripted-ollama.ts';
import { workbench } from '../../support/vscode-ui.ts';
import { startVSCode, type VSCodeOptions } from '../../support/vscode.ts';

export type Window = Awaited<ReturnType<typeof openWindow>>;

/** VS Code on a scripted Ollama that has a second local model and a cloud model. */
export async function openWindow(options: VSCodeOptions) {
  const models = [{ name: 'scripted:latest' }, { name: 'second:latest' }, { name: 'big:cloud', remote: true }];
  const ollama = await startScriptedOllama([], { models });
  const settings = { 'pannier.ollama.url': ollama.url, 'pannier.model': 'scripted:latest', ...options.settings };
  const vscode = await startVSCode({ ...options, settings });
  const { page } = vscode;
  page.setDefaultTimeout(60_000);
  return {
    ...vscode,
    ...workbench(page),
    ollama,
    folder: options.workspace,
    close: () => vscode.close().finally(ollama.close),
    /** The messages of the last request, as one text. */
    sent: () => JSON.stringify(ollama.requests.at(-1).messages),

    /** Asks `@pannier`, with the model's replies. */
    ask(text: string, ...replies: typeof ollama.script) {
      ollama.script.splice(0, Infinity, ...replies);
      return vscode.askChat(`@pannier ${text}`);
    },

    writeServers(servers: object) {
      writeFileSync(path.join(options.workspace, 'mcp.json'), `// Ours.\n${JSON.stringify({ servers }, null, 2)}`);
    },

    async showServers() {
      if (await page.locator('.sidebar .customview-tree').isVisible()) return;
      await vscode.runCommand('Pannier: Focus on Servers View');
      // A tree draws only the rows that fit.
      await page
        .locator('.sidebar')
        .getByRole('button', { name: 'Chat Section' })
        .click({ position: { x: 10, y: 10 } });
    },

    /** Leaves a picture of a failure, and nothing in the next test's way. */
    async tidy(test: Mocha.Test) {
      if (test.state === 'failed') {
        await page.screenshot({ path: `.cache/failures/${test.title.replace(/\W+/g, '-')}.png` });
        for (let open = 0; open < 3; open++) await page.keyboard.press('Escape');
      }
      const toasts = page.locator('.notification-toast');
      if (await toasts.count()) await vscode.runCommand('Notifications: Clear All Notifications');
    },
  };
}
