// `npm test`: every suite, from the quickest to the most real. `npm test -- real e2e` runs only those.
import { mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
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

async function runFiles(files: string, env?: NodeJS.ProcessEnv): Promise<typeof total> {
  rmSync(COUNTS, { force: true });
  const passed = await run(
    'mocha',
    [files, '--reporter=./scripts/test-reporter.cjs', `--reporter-option=counts=${COUNTS}`],
    env,
  );
  const counts = JSON.parse(readFileSync(COUNTS, { encoding: 'utf8', flag: 'a+' }) || '{}') as Partial<typeof total>;
  return { passes: counts.passes ?? 0, pending: counts.pending ?? 0, failures: counts.failures || Number(!passed) };
}

async function runSuite(name: string, env?: NodeJS.ProcessEnv): Promise<void> {
  console.log(`\n== ${name}`);
  // VS Code moves the focus by itself at times, which can spoil every test that shares that window.
  const inBrowser = name === 'e2e' || name === 'real';
  const parts = inBrowser ? readdirSync(`test/${name}`).filter((file) => file.endsWith('.test.ts')) : ['**/*.test.ts'];
  for (const part of parts) {
    let counts = await runFiles(`test/${name}/${part}`, env);
    if (counts.failures && inBrowser) {
      console.warn(`!! ${part} FAILED, and is run once more from the start.`);
      counts = await runFiles(`test/${name}/${part}`, env);
    }
    for (const key of ['passes', 'pending', 'failures'] as const) total[key] += counts[key];
  }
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
