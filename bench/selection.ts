// Is the right tool in the first request, and at what cost?
// Usage: tsx bench/selection.ts CATALOG_FOLDER BFCL_FOLDER [--embed MODEL] [--ollama URL] [--tuning-half]
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import MiniSearch from 'minisearch';
import { Ollama } from 'ollama';
import { stemmer } from 'stemmer';
import { parametersOf, type Candidate } from '../src/core/tools/selection/candidate.ts';
import type { Embedding } from '../src/core/tools/selection/meaning.ts';
import { describeServers } from '../src/core/tools/selection/overview.ts';
import { ToolSelector } from '../src/core/tools/selection/selector.ts';
import { loadCatalogs, loadSets, type Question, type QuestionSet } from './selection-sets.ts';
import { countTokens } from './tokens.ts';

type Chooser = (text: string) => Promise<Candidate[]>;

const NOTES_QUESTION = "Read the file notes.txt and summarize what it's about";

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    embed: { type: 'string' },
    ollama: { type: 'string', default: 'http://127.0.0.1:11434' },
    'tuning-half': { type: 'boolean' },
  },
});
const [catalogFolder, bfclFolder] = positionals;
if (!catalogFolder || !bfclFolder) {
  console.error('Give the folder of tool lists and the folder of BFCL data.');
  process.exit(2);
}

const sets = loadSets(catalogFolder, bfclFolder);
const everyday = loadCatalogs(catalogFolder);
const signal = new AbortController().signal;
const speeds = await measureSpeed();
const counts = new Map<Candidate, number>();
const cacheFolder = mkdtempSync(path.join(tmpdir(), 'pannier-vectors-'));
process.once('exit', () => rmSync(cacheFolder, { recursive: true }));

console.log('Each cell: share of questions with every needed tool offered, median tokens of the offer, mean tools.\n');
console.log(`| Set | Tools | Questions | BM25's top 8 | Pannier |${options.embed ? ` With ${options.embed} |` : ''}`);
console.log(`|---|--:|--:|---|---|${options.embed ? '---|' : ''}`);
for (const set of sets) {
  // Even rows were for tuning. The odd ones are held out.
  const questions = set.questions.filter((_, row) => row % 2 === (options['tuning-half'] ? 0 : 1));
  const cells = [await score(questions, plainBm25(set.tools)), await score(questions, pannier(set.tools))];
  if (options.embed) cells.push(await scoreWithEmbedder(set, questions, options.embed));
  console.log(`| ${set.name} | ${set.tools.length} | ${questions.length} | ${cells.join(' | ')} |`);
}
console.log(`\n"${NOTES_QUESTION}"`);
for (const tools of [everyday.filter(({ server }) => server === 'filesystem'), everyday]) {
  const offer = await pannier(tools)(NOTES_QUESTION);
  const names = offer.map(({ originalName }) => originalName).join(', ');
  const overview = countTokens(describeServers(tools, 120));
  console.log(`- ${tools.length} tools: ${names} (${tokensOf(offer)} tokens), overview ${overview} tokens`);
}
console.log(`\n${speeds.join('\n')}`);

function pannier(tools: Candidate[], embedding?: Embedding): Chooser {
  const selector = new ToolSelector(tools, embedding);
  return async (text) => (await selector.select({ text, earlierTexts: [], lastUsed: [] }, signal)).candidates;
}

function plainBm25(tools: Candidate[]): Chooser {
  const index = new MiniSearch({
    fields: ['name', 'description', 'parameters'],
    tokenize: (text) => text.replace(/([a-z])([A-Z])/g, '$1 $2').split(/[^\p{L}\p{N}]+/u),
    processTerm: stemmer,
  });
  tools.forEach(({ originalName, fullDescription, definition }, id) => {
    const parameters = parametersOf(definition.parameters).map(({ name, text }) => `${name} ${text}`);
    index.add({ id, name: originalName, description: fullDescription, parameters: parameters.join(' ') });
  });
  return async (text) =>
    index
      .search(text)
      .slice(0, 8)
      .flatMap(({ id }) => tools[id] ?? []);
}

async function score(questions: Question[], choose: Chooser): Promise<string> {
  const offers: Candidate[][] = [];
  for (const { text } of questions) offers.push(await choose(text));
  const met = questions.filter(({ needs }, row) =>
    needs.every((need) => offers[row]?.some(({ originalName }) => need.includes(originalName))),
  );
  const recall = questions.some(({ needs }) => needs.length > 0) ? (met.length / questions.length).toFixed(3) : '-';
  return `${recall}, ${percentile(offers.map(tokensOf), 0.5)}, ${(offers.flat().length / offers.length).toFixed(1)}`;
}

/** Vectors are made beforehand, so that the figures do not depend on how busy the machine is. */
async function scoreWithEmbedder(set: QuestionSet, questions: Question[], model: string): Promise<string> {
  const ollama = new Ollama({ host: options.ollama });
  const input = questions.map(({ text }) => text.slice(0, 400));
  const { embeddings } = await ollama.embed({ model, input });
  const ready = new Map(input.map((text, row) => [text, embeddings[row] ?? []]));
  let lastRequest = Promise.resolve<number[][]>([]);
  const embed = async (texts: string[]): Promise<number[][]> => {
    const known = ready.get(texts[0] ?? '');
    return known ? [known] : (lastRequest = ollama.embed({ model, input: texts }).then((reply) => reply.embeddings));
  };
  const choose = pannier(set.tools, { model, embed, cacheFolder });
  await choose('…');
  for (let awaited; awaited !== lastRequest; await sleep(500)) await (awaited = lastRequest);
  return score(questions, choose);
}

async function measureSpeed(): Promise<string[]> {
  const time = async (choose: Chooser, text: string): Promise<number> => {
    const start = performance.now();
    await choose(text);
    return Math.round((performance.now() - start) * 10) / 10;
  };
  const first = await time(pannier(everyday), NOTES_QUESTION);
  const pool = [...new Set(sets.flatMap(({ tools }) => tools))];
  const many = [...pool, ...pool].slice(0, 2000).map((tool, row) => ({ ...tool, server: `host${row % 50}` }));
  const choose = pannier(many);
  const indexing = await time(choose, NOTES_QUESTION);
  const times = [];
  for (const { text } of sets.flatMap(({ questions }) => questions)) times.push(await time(choose, text));
  const paste = pool
    .map(({ fullDescription }) => fullDescription)
    .join('\n')
    .slice(0, 100_000);
  return [
    `First choice among ${everyday.length} tools, with indexing: ${first} ms`,
    `First choice among ${many.length} tools, with indexing: ${indexing} ms`,
    `Later choices: median ${percentile(times, 0.5)} ms, 99th percentile ${percentile(times, 0.99)} ms`,
    `A message of ${paste.length} characters: ${await time(choose, paste)} ms`,
  ];
}

/** As Ollama prints a tool. */
function tokensOf(offer: Candidate[]): number {
  for (const tool of offer.filter((one) => !counts.has(one))) {
    counts.set(tool, countTokens(`${JSON.stringify({ type: 'function', function: tool.definition })}\n`));
  }
  return offer.reduce((sum, tool) => sum + (counts.get(tool) ?? 0), 0);
}

function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length * share)] ?? 0;
}
