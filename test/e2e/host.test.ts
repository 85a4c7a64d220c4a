import assert from 'node:assert/strict';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { format } from 'node:util';
import { runTests } from '@vscode/test-electron';
import { build } from 'esbuild';
import { downloadDesktop } from '../../scripts/vscode-desktop.ts';
import { scratch } from '../support/scratch.ts';
import { fixtureEntry } from '../support/servers/fixture.ts';
import { startVSCode } from '../support/vscode.ts';

// Inside the checkout, so that it finds mocha and shares the extension's own `vscode`.
const SUITE = path.resolve('.cache/host-suite.cjs');

async function runInBrowser(workspace: string, env: Record<string, string>): Promise<void> {
  const log: string[] = [];
  let finish!: (status: number) => void;
  const status = new Promise((resolve) => (finish = resolve));
  const vscode = await startVSCode({
    workspace,
    env,
    hostTests: {
      module: SUITE,
      async prepare(page) {
        await page.exposeFunction('codeAutomationLog', (_level: string, args: unknown[]) => log.push(format(...args)));
        await page.exposeFunction('codeAutomationExit', finish);
      },
    },
  });
  const timer = setTimeout(finish, 180_000, 'no result');
  try {
    assert.equal(await status, 0, log.join('\n'));
    assert.match(log.join('\n'), /passing/);
  } finally {
    clearTimeout(timer);
    await vscode.close();
  }
}

describe('the suite in test/host', () => {
  it('passes in a real extension host', async () => {
    await build({
      entryPoints: ['test/host/index.ts'],
      outfile: SUITE,
      bundle: true,
      platform: 'node',
      packages: 'external',
      define: { 'import.meta.url': JSON.stringify(pathToFileURL(SUITE)) },
    });
    const workspace = scratch();
    const server = (name: string) => fixtureEntry({ pids: path.join(workspace, `${name}.pids`), delay: 0 });
    const env = {
      PANNIER_HOME: scratch({ 'mcp.json': JSON.stringify({ servers: { a: server('a'), b: server('b') } }) }),
    };

    const vscodeExecutablePath = await downloadDesktop();
    if (!vscodeExecutablePath) return runInBrowser(workspace, env);
    await runTests({
      vscodeExecutablePath,
      extensionDevelopmentPath: path.resolve('.'),
      extensionTestsPath: SUITE,
      extensionTestsEnv: env,
      launchArgs: [workspace, `--user-data-dir=${scratch()}`, `--extensions-dir=${scratch()}`],
    });
  }).timeout(600_000);
});
