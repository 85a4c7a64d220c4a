import { existsSync } from 'node:fs';
import path from 'node:path';
import { chromium, type Browser, type FrameLocator, type Locator, type Page } from 'playwright-core';
import { startCodeServer } from '../../scripts/vscode-server.ts';
import { scratch } from './scratch.ts';

export interface VSCodeOptions {
  /** A folder, or a .code-workspace file. */
  workspace: string;
  settings?: Record<string, unknown>;
  env?: NodeJS.ProcessEnv;
  /** `ask` leaves Workspace Trust switched on. */
  trust?: 'ask' | 'off';
  /** Files for the user's settings folder, such as mcp.json. */
  userFiles?: Record<string, string>;
  /** Loads the checkout instead of the .vsix, and runs this module in the extension host. */
  hostTests?: { module: string; prepare(page: Page): Promise<void> };
}

export type VSCode = Awaited<ReturnType<typeof startVSCode>>;

const QUIET = {
  'telemetry.telemetryLevel': 'off',
  'extensions.autoCheckUpdates': false,
  'extensions.ignoreRecommendations': true,
  'workbench.enableExperiments': false,
  'workbench.startupEditor': 'none',
  'workbench.tips.enabled': false,
  'workbench.reduceMotion': 'on',
  // A tooltip under the resting pointer would cover what is clicked next.
  'workbench.hover.delay': 600_000,
  'workbench.editor.useModal': 'off',
  'remote.autoForwardPorts': false,
  'git.enabled': false,
  // Else VS Code itself starts the servers in .vscode/mcp.json with the first chat message.
  'chat.mcp.autostart': 'never',
  'editor.autoClosingBrackets': 'never',
  'editor.autoClosingQuotes': 'never',
  'json.schemaDownload.enable': false,
  // As on the desktop.
  'files.autoSave': 'off',
};

export function launchBrowser(): Promise<Browser> {
  const onPath = (process.env.PATH ?? '')
    .split(path.delimiter)
    .flatMap((folder) => ['chromium', 'chromium-browser', 'google-chrome'].map((name) => path.join(folder, name)));
  const executablePath = [chromium.executablePath(), ...onPath].find((file) => existsSync(file));
  if (!executablePath) throw new Error('These tests need Chromium. Get it with: npx playwright-core install chromium');
  return chromium.launch({ executablePath, args: ['--disable-gpu'] });
}

/** Opens `workspace` in a real VS Code with a new profile, an empty home and ./pannier.vsix. Always `close()` it. */
export async function startVSCode({ workspace, settings, env, trust, userFiles, hostTests }: VSCodeOptions) {
  const files = { 'settings.json': JSON.stringify({ ...QUIET, ...settings }), ...userFiles };
  const profile = scratch(Object.fromEntries(Object.entries(files).map(([name, text]) => [`User/${name}`, text])));
  const home = scratch();
  const [server, browser] = await Promise.all([
    startCodeServer({
      profile,
      vsix: hostTests ? undefined : path.resolve('pannier.vsix'),
      args: ['--auth=none', ...(trust === 'ask' ? [] : ['--disable-workspace-trust'])],
      env: {
        HOME: home,
        XDG_CONFIG_HOME: undefined,
        XDG_DATA_HOME: undefined,
        PANNIER_HOME: path.join(home, 'pannier'),
        // Newer builds ignore the test payload without it.
        ...(hostTests && { VSCODE_OPTIONS: 'enable-smoke-test-driver' }),
        ...env,
      },
    }),
    launchBrowser(),
  ]);
  const close = () => browser.close().finally(server.stop);
  try {
    const page = await (await browser.newContext({ viewport: { width: 1400, height: 900 } })).newPage();
    const query = new URLSearchParams({ [workspace.endsWith('.code-workspace') ? 'workspace' : 'folder']: workspace });
    if (hostTests) {
      const remote = (file: string) => server.origin.replace('http', 'vscode-remote') + path.resolve(file);
      const payload = { extensionDevelopmentPath: remote('.'), extensionTestsPath: remote(hostTests.module) };
      query.set('payload', JSON.stringify(Object.entries(payload)));
      await hostTests.prepare(page);
    }
    await page.goto(`${server.origin}/?${query}`, { waitUntil: 'commit' });
    await page.locator('.part.statusbar').waitFor({ timeout: 150_000 });
    return {
      page,
      profile,
      home,
      close,
      runCommand: (title: string) => runCommand(page, title),
      openPanel: () => openPanel(page),
      askChat: (text: string) => askChat(page, text),
    };
  } catch (error) {
    await close();
    throw error;
  }
}

/** Runs a command by its whole title in the palette, which lists an extension's only once that has been scanned. */
async function runCommand(page: Page, title: string): Promise<void> {
  const row = page.locator('.quick-input-list .monaco-list-row', { has: page.getByText(title, { exact: true }) });
  for (let triesLeft = 15; ; triesLeft--) {
    try {
      await page.keyboard.press('F1');
      await page.locator('.quick-input-box input').fill(`>${title}`, { timeout: 3000 });
      // Whatever takes the focus meanwhile closes the palette.
      return await row.first().click({ timeout: 3000 });
    } catch (error) {
      if (!triesLeft) throw error;
      await page.keyboard.press('Escape');
    }
  }
}

async function openPanel(page: Page): Promise<FrameLocator> {
  const tab = page.locator('.activitybar').getByRole('tab', { name: 'Pannier' }).first();
  if ((await tab.getAttribute('aria-selected', { timeout: 60_000 })) !== 'true') await tab.click();
  const panel = page
    .frameLocator('iframe.webview.ready[src*="extensionId=pannier.pannier"]')
    .frameLocator('#active-frame');
  await panel.locator('body').waitFor({ state: 'attached', timeout: 60_000 });
  return panel;
}

/** Sends `text` from VS Code's own Chat view, and gives the reply as it grows. */
async function askChat(page: Page, text: string): Promise<Locator> {
  const input = page.locator('.interactive-input-part');
  const reply = page.locator('.interactive-response.chat-most-recent-response');
  // Until the picker has a model, VS Code answers "Language model unavailable" by itself.
  await input
    .locator('.chat-input-toolbars')
    .getByText(/Pannier/)
    .first()
    .waitFor({ timeout: 60_000 });
  await input.locator('.monaco-editor').first().click();
  await page.keyboard.press('ControlOrMeta+A');
  await page.keyboard.insertText(text);
  await page.keyboard.press('Enter');
  return reply;
}
