// `npm test`: every suite, from the quickest to the most real. `npm test -- real e2e` runs only those.
import { mkdirSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import spawn from 'cross-spawn';
import { messageOf } from '../src/protocol/problem.ts';
import { ensureOllama } from './ollama.ts';

const SUITES = ['unit', 'integration', 'e2e', 'real'];
const COUNTS = path.resolve('.cache/test-counts.json');
const total = { passes: 0, failures: 0, pending: 0 };

function run(command: string, args: string[], env: NodeJS.ProcessEnv = {}): Promise<boolean> {
  const child = spawn(command, args, { stdio: 'inherit', env: { ...process.env, ...env } });
  return new Promise((resolve) => child.on('close', (status) => resolve(status === 0)));
}

async function runSuite(name: string, env?: NodeJS.ProcessEnv): Promise<void> {
  console.log(`\n== ${name}`);
  rmSync(COUNTS, { force: true });
  const args = [
    `test/${name}/**/*.test.ts`,
    '--reporter=./scripts/test-reporter.cjs',
    `--reporter-option=counts=${COUNTS}`,
  ];
  const passed = await run('mocha', args, env);
  const counts = JSON.parse(readFileSync(COUNTS, { encoding: 'utf8', flag: 'a+' }) || '{}') as Partial<typeof total>;
  total.passes += counts.passes ?? 0;
  total.pending += counts.pending ?? 0;
  total.failures += counts.failures || Number(!passed);
}

async function runReal(): Promise<void> {
  const ollama = await ensureOllama('test').catch((error: unknown) => {
    console.warn(`\n!! NO REAL MODEL, so the tests on real weights are SKIPPED: ${messageOf(error)}`);
  });
  await runSuite('real', ollama ? { PANNIER_TEST_OLLAMA: ollama.url, PANNIER_TEST_MODEL: ollama.model } : {});
  await ollama?.stop();
}

mkdirSync(path.dirname(COUNTS), { recursive: true });
if (!(await run('npm', ['run', '--silent', 'package']))) process.exit(1);
for (const name of process.argv.length > 2 ? process.argv.slice(2) : SUITES)
  await (name === 'real' ? runReal() : runSuite(name));
console.log(`\n${total.passes} passed, ${total.failures} failed, ${total.pending} skipped`);
process.exit(total.failures ? 1 : 0);
