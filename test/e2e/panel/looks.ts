import type { FrameLocator, Page } from 'playwright-core';
import { workbench } from '../../support/vscode-ui.ts';
import type { VSCode } from '../../support/vscode.ts';

export const THEMES = ['Dark Modern', 'Dark High Contrast', 'Light Modern'] as const;

/** VS Code's own Chat view is closed. */
export const UNCLUTTERED = { 'workbench.secondarySideBar.defaultVisibility': 'hidden' };

export async function setTheme({ page, runCommand }: VSCode, panel: FrameLocator, theme: (typeof THEMES)[number]) {
  await runCommand('Preferences: Color Theme');
  await page.getByPlaceholder('Select Color Theme').fill(theme);
  await workbench(page).pick(theme);
  await panel.locator(`body[data-vscode-theme-name="${theme}"]`).waitFor();
}

export async function setSideBarWidth(page: Page, width: number) {
  const box = (await page.locator('.part.sidebar').boundingBox())!;
  await page.mouse.move(box.x + box.width + 1, box.y + 15);
  await page.mouse.down();
  await page.mouse.move(box.x + width + 1, box.y + 15, { steps: 2 });
  await page.mouse.up();
}
