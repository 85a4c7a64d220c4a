// Usage: npm run package && tsx bench/fronts.ts [--only panel|participant|terminal|serve]... [--job TEXT]
// Pannier's own time for each feature through each front, on a scripted Ollama that answers at once. The fronts share
// one workspace of 10,000 files, and the terminal is driven through pipes.
import { cpSync, rmSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { build } from 'esbuild';
import { messageOf } from '../src/protocol/problem.ts';
import { openEditor } from './fronts/editor.ts';
import type { Front } from './fronts/front.ts';
import { jobsFor, openSite, USUAL_TOOLS, type Job } from './fronts/jobs.ts';
import { openServe } from './fronts/serve.ts';
import { Stage } from './fronts/stage.ts';
import { openChat, openOneShot } from './fronts/terminal.ts';

const FRONTS = ['panel', 'participant', 'terminal', 'serve'];
const EDITOR_FRONTS = ['panel', 'participant'] as const;
const RUNS = 5;
/** Every run of `-p` is a first one, and the editor is slow to drive. */
const FEWER_RUNS = 2;

const { only = FRONTS, job: wanted = '' } = parseArgs({
  options: { only: { type: 'string', multiple: true }, job: { type: 'string' } },
}).values;
if (only.some((name) => !FRONTS.includes(name))) throw new Error(`--only takes one of ${FRONTS.join(', ')}.`);

const jobs = jobsFor(await openSite()).filter(({ name }) => name.includes(wanted));
if (!jobs.length) throw new Error(`No job has "${wanted}" in its name.`);
const stage = await new Stage().open();
const columns = new Map<string, Map<Job, number | 'failed'>>();

const { openCore } = await bundledCore();
await measure({ core: openCore(stage) }, RUNS);
if (only.includes('terminal')) {
  await measure({ terminal: openChat(stage) }, RUNS);
  await measure({ 'terminal, -p': openOneShot(stage) }, FEWER_RUNS);
}
if (only.includes('serve')) await measure({ serve: openServe(stage) }, RUNS);
const inEditor = EDITOR_FRONTS.filter((name) => only.includes(name));
if (inEditor.length) {
  const editor = await openEditor(stage);
  await measure(Object.fromEntries(inEditor.map((name) => [name, editor[name]])), FEWER_RUNS);
}
printTable();
process.exit();

/** From source, its worker threads would compile TypeScript at each start, as no front's do. */
async function bundledCore(): Promise<typeof import('./fronts/core.ts')> {
  const folder = path.resolve('.cache/bench/fronts');
  const outfile = path.join(folder, 'core.js');
  rmSync(folder, { recursive: true, force: true });
  cpSync('dist/chunks', folder, { recursive: true });
  await build({
    entryPoints: ['bench/fronts/core.ts'],
    outfile,
    bundle: true,
    packages: 'external',
    platform: 'node',
    format: 'esm',
  });
  return import(pathToFileURL(outfile).href);
}

/** Fronts that are measured together share one host, so the first connects and closes for all. */
async function measure(fronts: Record<string, Front>, runs: number): Promise<void> {
  const [first] = Object.values(fronts);
  let offered = 0;
  try {
    for (const job of jobs) {
      const { tools = USUAL_TOOLS } = job;
      if (tools !== offered) {
        stage.offerTools((offered = tools));
        await first?.reconnect();
      }
      for (const [name, front] of Object.entries(fronts)) {
        const column = columns.get(name) ?? new Map<Job, number | 'failed'>();
        const result = await fastest(front, job, runs).catch((error: unknown) => {
          console.error(`${name} failed at "${job.name}": ${messageOf(error)}`);
          process.exitCode = 1;
          return 'failed' as const;
        });
        columns.set(name, result === undefined ? column : column.set(job, result));
      }
    }
  } finally {
    await first?.close();
  }
}

async function fastest(front: Front, job: Job, runs: number): Promise<number | undefined> {
  let least: number | undefined;
  for (let run = 0; run < runs; run++) {
    const ms = await stage.time(front, job);
    if (ms !== undefined) least = Math.min(ms, least ?? ms);
  }
  return least;
}

function printTable(): void {
  const cell = (name: string, job: Job): string => {
    const [ms, core] = [name, 'core'].map((column) => columns.get(column)?.get(job));
    if (typeof ms !== 'number') return ms ?? '-';
    const shown = ms.toFixed(ms < 10 ? 1 : 0);
    return name === 'core' || typeof core !== 'number' || core < 1
      ? shown
      : `${shown} (${(ms / core).toFixed(ms < 10 * core ? 1 : 0)}x)`;
  };
  const names = [...columns.keys()];
  const rows = [
    ['ms (times the core)', ...names],
    ...jobs.map((job) => [job.name, ...names.map((name) => cell(name, job))]),
  ];
  const widths = rows[0]?.map((_, at) => Math.max(...rows.map((row) => row[at]?.length ?? 0))) ?? [];
  rows.splice(
    1,
    0,
    widths.map((width) => '-'.repeat(width)),
  );
  for (const row of rows) console.log(`| ${row.map((text, at) => text.padEnd(widths[at] ?? 0)).join(' | ')} |`);
  console.log(
    '\nThe fastest run of each. -p includes starting and ending its process. A dash is a job not run there.\nThere is no ratio where the core takes under 1 ms.',
  );
}
