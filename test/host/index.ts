// The entry that VS Code calls inside its extension host. test/e2e/host.test.ts bundles and launches it.
import Mocha from 'mocha';

export async function run(): Promise<void> {
  const mocha = new Mocha({ timeout: 30_000, color: false });
  mocha.suite.emit('pre-require', globalThis, 'host', mocha);
  await import('./extension.test.ts');
  const failures = await new Promise<number>((resolve) => mocha.run(resolve));
  if (failures) throw new Error(`${failures} tests failed in the extension host.`);
}
