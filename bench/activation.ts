// Usage: npm run package && tsx bench/activation.ts
// Activation times as VS Code reports them, over several reloads, beside those of its own extensions.
import { scratch } from '../test/support/scratch.ts';
import { startVSCode } from '../test/support/vscode.ts';

const RUNS = 5;
const times = new Map<string, number[]>();
const { page, runCommand, close } = await startVSCode({ workspace: scratch({ 'notes.txt': '' }) });
try {
  for (let run = 0; run < RUNS; run++) {
    if (run) await page.reload();
    await page.locator('.statusbar-item', { hasText: 'Pannier' }).waitFor({ timeout: 120_000 });
    await runCommand('Developer: Show Running Extensions');
    const rows = page.locator('.runtime-extensions-editor .extension');
    await rows.filter({ hasText: /Pannier.*\dms/ }).waitFor();
    for (const text of await rows.allInnerTexts()) {
      const [, name, ms] = /^(.+)[^]*: (\d+)ms/.exec(text) ?? [];
      if (name) times.set(name, [...(times.get(name) ?? []), Number(ms)]);
    }
    await runCommand('View: Close All Editors');
  }
} finally {
  await close();
}
for (const [name, all] of times) console.log(`${name}: ${all.toSorted((a, b) => a - b).join(', ')} ms`);
