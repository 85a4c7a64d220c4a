// Usage: tsx bench/workspace.ts [REPOSITORY [QUESTIONS.json]]
// Times `@` completion and search on generated files. With a repository it searches that instead, and with
// questions, as {"question": "regex for the right path"}, it also scores the ranking.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { estimateTokens } from '../src/core/ollama/tokens.ts';
import { findProgram } from '../src/core/workspace/programs.ts';
import { readQuery } from '../src/core/workspace/search/query.ts';
import { Workspace } from '../src/core/workspace/workspace.ts';
import type { ToolOutput } from '../src/protocol/tools.ts';

const RUNS = 5;
const PAUSES_MS = [0, 250, 500, 1000];
const WORDS =
  'user order cache token config request parser stream worker session retry upload banner shutdown logger router schema socket'.split(
    ' ',
  );
const QUERIES = [
  'Where is graceful shutdown handled?',
  'session token cache',
  'retry',
  'RequestParser',
  'ConfigLogger',
];
const TYPED = ['s', 'se', 'sess', 'session-tok', 'cache/user', 'usrcch', 'zzz', 'src/order/', 'e.ts'];

let seed = 1;
const random = (below: number): number => (seed = (seed * 48_271) % 2_147_483_647) % below;
const word = (): string => WORDS[random(WORDS.length)] ?? '';
const rareWord = (): string => (random(100) ? random(50_000).toString(36) + 'x' : word());
const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;
const ms = (value: number): string => `${value.toFixed(1)} ms`;

async function time(work: () => unknown): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

function generate(folder: string, count: number, lines: number): string {
  const line = (): string => `export const ${rareWord()} = ${rareWord()}(${rareWord()}); // ${rareWord()}\n`;
  let parent = '';
  for (let index = 0; index < count; index++) {
    if (index % 20 === 0)
      mkdirSync((parent = path.join(folder, 'src', word(), word(), `${word()}${index}`)), { recursive: true });
    writeFileSync(
      path.join(parent, `${word()}-${rareWord()}${index}.ts`),
      Array.from({ length: lines }, line).join(''),
    );
  }
  writeFileSync(path.join(folder, '.gitignore'), WORDS.map((each) => `*.${each}\n/${each}-out/\n`).join(''));
  return folder;
}

async function search(workspace: Workspace, query: string): Promise<ToolOutput> {
  const tool = workspace.tools.find(({ name }) => name === 'search_files');
  if (!tool) throw new Error('There is no search tool.');
  return (await tool.prepare({ query }, { signal: new AbortController().signal, userTexts: [], maxChars: 8000 })).run();
}

async function timeCompletion(folder: string): Promise<void> {
  // The panel starts to list the files when its input gets the focus.
  const firsts: string[] = [];
  let workspace!: Workspace;
  for (const pause of PAUSES_MS) {
    workspace = new Workspace({ folders: [folder] });
    const typedAt = performance.now() + pause;
    void workspace.complete('', 1);
    await sleep(pause);
    await workspace.complete('');
    firsts.push(`${ms(Math.max(0, performance.now() - typedAt))} after ${pause} ms`);
  }
  const times: number[] = [];
  for (let run = 0; run < RUNS; run++)
    for (const typed of TYPED) times.push(await time(() => workspace.complete(typed)));
  console.log(
    `@ completion among 100,000 files: median ${ms(median(times))}, worst ${ms(Math.max(...times))} (target 50 ms)`,
  );
  console.log(`  the first, by the time since the input got the focus: ${firsts.join(', ')}`);
}

async function timeSearch(folder: string): Promise<void> {
  const ripgrep = findProgram('rg');
  if (!ripgrep) return console.warn('SKIPPED: search against ripgrep, since rg is not on the PATH.');
  const workspace = new Workspace({ folders: [folder] });
  console.log(`First search, which also lists the files: ${ms(await time(() => search(workspace, 'first words')))}`);
  const ratios: number[] = [];
  for (const query of QUERIES) {
    const [ours, theirs]: [number[], number[]] = [[], []];
    // The same readings as the tool tries, each as a plain ripgrep command that prints the matching lines.
    const plain = (): unknown =>
      readQuery(query).some(({ terms }) => {
        const args = ['--hidden', '--glob=!.git', '-inF', ...terms.flatMap((term) => ['-e', term]), '.'];
        return spawnSync(ripgrep, args, { cwd: folder, maxBuffer: Infinity }).status === 0;
      });
    for (let run = 0; run < RUNS; run++) {
      ours.push(await time(() => search(workspace, query)));
      theirs.push(await time(plain));
    }
    ratios.push(median(ours) / median(theirs));
    console.log(`  ${query}: ${ms(median(ours))}, ripgrep ${ms(median(theirs))}, ${ratios.at(-1)?.toFixed(2)}x`);
  }
  console.log(
    `Search against ripgrep: median ${median(ratios).toFixed(2)}x, worst ${Math.max(...ratios).toFixed(2)}x (target 1.5x)`,
  );

  const expected: string[] = [];
  for (const query of QUERIES) expected.push((await search(workspace, query)).text);
  const { PATH } = process.env;
  process.env.PATH = '';
  const times: number[] = [];
  let same = 0;
  for (const [index, query] of QUERIES.entries()) {
    times.push(await time(async () => (await search(workspace, query)).text === expected[index] && same++));
  }
  process.env.PATH = PATH;
  console.log(`Search without ripgrep: median ${ms(median(times))}, same result for ${same} of ${QUERIES.length}`);
}

async function scoreRanking(folder: string, questions: [string, string][]): Promise<void> {
  const workspace = new Workspace({ folders: [folder] });
  const ranks: number[] = [];
  const tokens: number[] = [];
  for (const [question, right] of questions) {
    const { text, references = [] } = await search(workspace, question);
    const rank = references.findIndex((each) => new RegExp(right).test(each.path.replaceAll('\\', '/'))) + 1;
    if (rank !== 1) console.log(`  ${rank ? `rank ${rank}` : 'missed'}: ${question}`);
    ranks.push(rank || Infinity);
    tokens.push(estimateTokens(text));
  }
  const within = (last: number): number => ranks.filter((rank) => rank <= last).length;
  console.log(
    `Of ${ranks.length} questions, the right file is first for ${within(1)}, in the top three for ${within(3)}, ` +
      `and shown for ${ranks.filter(Number.isFinite).length}; median result ${median(tokens)} tokens`,
  );
}

const [repository, questionFile] = process.argv.slice(2);
const scratch = mkdtempSync(path.join(tmpdir(), 'pannier-bench-'));
try {
  if (repository && questionFile)
    await scoreRanking(repository, Object.entries(JSON.parse(readFileSync(questionFile, 'utf8'))));
  await timeSearch(repository ?? generate(path.join(scratch, 'text'), 10_000, 150));
  if (!repository) await timeCompletion(generate(path.join(scratch, 'names'), 100_000, 0));
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
