import type { Locator, Page } from 'playwright-core';

type Text = string | RegExp;

/** The workbench's own dialogs, quick inputs, notifications and trees. */
export function workbench(page: Page) {
  const quick = page.locator('.quick-input-widget');
  const row = (label: string) => quick.locator('.monaco-list-row', { has: page.getByText(label, { exact: true }) });
  return {
    quick,
    row,
    pick: (label: string) => row(label).first().click(),

    /** Types into the input box that shows `asking`. */
    async type(asking: Text, text: string) {
      await quick.filter({ hasText: asking }).waitFor();
      await quick.locator('.quick-input-box input').fill(text);
      await page.keyboard.press('Enter');
    },

    /** Presses a button of the dialog that shows `asking`, and gives all of its text. */
    async answer(asking: Text, button: Text): Promise<string> {
      const dialog = page.locator('.monaco-dialog-box', { hasText: asking });
      const text = await dialog.innerText();
      await dialog.getByRole('button', { name: button }).click();
      return text;
    },

    toast: (text: Text) => page.locator('.notification-toast', { hasText: text }),

    /** A row of a tree in the side bar. */
    tree: (label: Text) =>
      page.locator('.sidebar .customview-tree .monaco-list-row', {
        has: page.locator('.label-name').getByText(label, { exact: true }),
      }),

    async menu(target: Locator, item: string) {
      await target.click({ button: 'right' });
      // A menu ignores the mouse for its first 100 ms.
      await page.getByRole('menuitem', { name: item, exact: true }).click({ delay: 200 });
    },
  };
}

export const shows = (place: Locator, text: Text): Promise<void> => place.filter({ hasText: text }).first().waitFor();
