import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { Page } from 'playwright-core';

export const THEMES = {
  'Dark Modern': 'vscode-dark',
  'Default High Contrast': 'vscode-high-contrast',
  'Light Modern': 'vscode-light',
};

export function setUserSetting(profile: string, name: string, value: unknown) {
  const file = path.join(profile, 'User/settings.json');
  writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file, 'utf8')), [name]: value }));
}

export async function setSideBarWidth(page: Page, width: number) {
  const box = (await page.locator('.part.sidebar').boundingBox())!;
  await page.mouse.move(box.x + box.width + 1, box.y + 15);
  await page.mouse.down();
  await page.mouse.move(box.x + width + 1, box.y + 15, { steps: 2 });
  await page.mouse.up();
}
