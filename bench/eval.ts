// `npm run eval -- CATALOGS BFCL`: Pannier's loop beside the plain one, on real Ollama. docs/models.md has the method.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { ensureOllama } from '../scripts/ollama.ts';
import { loadBfcl, poolFunctions, type BfclCase } from './bfcl.ts';
import { REPORT } from './eval/report-tasks.ts';
import { runBfcl } from './eval/run-bfcl.ts';
import { runTask, type Arm, type Verdict } from './eval/run-task.ts';
import { TUNE } from './eval/tune-tasks.ts';
import { readCatalogs } from './rig.ts';

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    split: { type: 'string', default: 'report' },
    // Finished cases are kept under this name, so a run can be resumed. Give a new one after a change.
    run: { type: 'string', default: 'latest' },
    // A pattern over "SET ARM CASE".
    only: { type: 'string', default: '' },
    think: { type: 'boolean', default: false },
    // Every second case of the BFCL sample.
    half: { type: 'boolean', default: false },
  },
});
const [catalogFolder, bfclFolder] = positionals;
if (!catalogFolder || !bfclFolder) {
  console.error(
    'Usage: npm run eval -- CATALOGS BFCL [--split tune|report] [--run NAME] [--only PATTERN] [--think] [--half]',
  );
  process.exit(2);
}

const SAMPLE = { multiple: 20, live_multiple: 20, parallel: 8, irrelevance: 24 };
const ollama = await ensureOllama('test');
const settings = {
  ollamaUrl: ollama.url,
  model: ollama.model,
  thinking: flags.think ? 'on' : 'off',
  window: 8192,
  options: { seed: 1, num_predict: flags.think ? 1500 : 400 },
} as const;
const folder = path.resolve(
  '.cache/eval',
  `${flags.run}${flags.think ? '-thinking' : ''}-${ollama.model.replace(/\W/g, '-')}`,
);
const scores = new Map<string, boolean[]>();

async function score(set: string, arm: Arm, id: string, run: () => Promise<Verdict>): Promise<void> {
  if (!new RegExp(flags.only).test(`${set} ${arm} ${id}`)) return;
  const file = path.join(folder, `${set}-${arm}-${id}.json`);
  if (!existsSync(file)) {
    const verdict = await run();
    writeFileSync(file, JSON.stringify(verdict, null, 1));
    console.log(`${verdict.right ? 'right' : 'WRONG'} ${set} ${arm} ${id}`);
  }
  const key = `${set}, ${arm}`;
  scores.set(key, [...(scores.get(key) ?? []), (JSON.parse(readFileSync(file, 'utf8')) as Verdict).right]);
}

/** Evenly spaced: even rows for tuning, odd ones for the report. */
function sample(cases: BfclCase[], count: number): BfclCase[] {
  const half = cases.filter((_, index) => index % 2 === (flags.split === 'tune' ? 0 : 1));
  return Array.from(
    { length: count },
    (_, index) => half[Math.floor(((index + 0.5) * half.length) / count)] ?? [],
  ).flat();
}

mkdirSync(folder, { recursive: true });
const catalogs = readCatalogs(catalogFolder);
const taskSet = flags.split === 'tune' ? TUNE : REPORT;
// With 175 tools, and with BFCL's functions pooled, the plain loop's request is several times the window.
for (const [arm, count] of [
  ['pannier', 14],
  ['plain', 14],
  ['pannier', 175],
] as const) {
  for (const [index, task] of taskSet.tasks.entries()) {
    const run = (): Promise<Verdict> => runTask(task, taskSet, arm, count, catalogs, settings);
    await score(`tasks-${count}`, arm, `${flags.split}-${index + 1}`, run);
  }
}
// One arm after the other, so that each keeps the start of its prompt in Ollama's cache.
for (const [arm, pooled] of [
  ['pannier', false],
  ['plain', false],
  ['pannier', true],
] as const) {
  for (const [set, count] of Object.entries(SAMPLE).filter(([name]) => !pooled || name.endsWith('multiple'))) {
    const cases = loadBfcl(bfclFolder, set);
    for (const item of sample(cases, count).filter((_, index) => !(pooled || flags.half) || index % 2 === 0)) {
      const run = (): Promise<Verdict> =>
        runBfcl(item, arm, pooled ? poolFunctions([item, ...cases]) : item.functions, settings);
      await score(pooled ? `${set}-pooled` : set, arm, item.id, run);
    }
  }
}
console.log(`\n${ollama.model}, ${flags.split} cases; transcripts in ${path.relative('.', folder)}`);
for (const [key, results] of [...scores].sort())
  console.log(`${key}: ${results.filter(Boolean).length} of ${results.length}`);
await ollama.stop();
