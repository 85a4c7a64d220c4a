// `npm run bench -- CATALOGS`: Pannier beside its peers, on real Ollama. docs/performance.md has the method.
import { execFileSync } from 'node:child_process';
import { statSync, writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { ensureOllama } from '../scripts/ollama.ts';
import { readCatalogs } from './rig.ts';
import { compareWays, measureRereading } from './speed/cache.ts';
import { installPeers } from './speed/hosts.ts';
import { measureAnswer, measureFullRequest, measureStart, PLAIN, type Answer, type Start } from './speed/peers.ts';
import { plot } from './speed/plot.ts';
import { measureTyping } from './speed/typing.ts';

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    // Only gets the peers and the model, so that the run itself can be made without a network.
    prepare: { type: 'boolean' },
    only: { type: 'string', default: 'start,answer,typing,cache,ways' },
  },
});
if (!positionals[0] && !flags.prepare) {
  console.error('Usage: npm run bench -- CATALOGS [--only start,answer,typing,cache,ways] | --prepare');
  process.exit(2);
}

const NAMES = ['Pannier', PLAIN, 'ollmcp', 'Continue'];
const wants = (part: string): boolean => !flags.prepare && flags.only.includes(part);
const count = (value = NaN): string => Math.round(value).toLocaleString('en');
const seconds = (value?: number): string => (value === undefined ? '' : `${value.toFixed(value < 3 ? 2 : 1)} s`);
const table = (...headings: string[]): void =>
  console.log(`\n| ${headings.join(' | ')} |\n|${'---|'.repeat(headings.length)}`);
const row = (...cells: unknown[]): void => console.log(`| ${cells.join(' | ')} |`);

await installPeers();
execFileSync('npm', ['run', '--silent', 'package'], { stdio: 'ignore' });
const { url, model, stop } = await ensureOllama('test');
const bench = { url, model, catalogs: positionals[0] ? readCatalogs(positionals[0]) : {} };
console.log(`${model}; the .vsix is ${(statSync('pannier.vsix').size / 1e6).toFixed(2)} MB`);

const starts = new Map<string, Start>();
if (wants('start')) {
  table('Tokens in the first request', '0 tools', '14', '175', 'Start to first request, 175');
  for (const name of NAMES) {
    const found: Start[] = [];
    for (const tools of [0, 14, 175]) found.push(await measureStart(bench, name, tools));
    row(name, ...found.map(({ tokens }) => count(tokens)), seconds(found[2]?.seconds));
    if (found[2]) starts.set(name, found[2]);
  }
  const full = await Promise.all([0, 14, 175].map((tools) => measureFullRequest(bench, tools)));
  row('Pannier, model with native tools', ...full.map(count), '');
}

const answers = new Map<string, Answer>();
if (wants('answer')) {
  table('Cold cache', 'Tools', 'First token', 'Answer, or second reply', 'Answered', 'Peak MB');
  // With 175 tools no peer's request fits. Continue's is the smallest, and is timed as Ollama cuts it.
  for (const [name, tools] of [
    ...NAMES.map((one) => [one, 14] as const),
    ['Pannier', 175],
    ['Continue', 175],
  ] as const) {
    const answer = await measureAnswer(bench, name, tools);
    row(
      name,
      tools,
      seconds(answer.firstToken),
      seconds(answer.seconds),
      answer.answered ? 'yes' : 'no',
      answer.megabytes ? count(answer.megabytes) : '',
    );
    if (tools === 14) answers.set(name, answer);
  }
}

if (wants('typing')) {
  console.log(`\nEnter to first token in the panel, 14 tools: ${seconds(await measureTyping(bench))}.`);
}

if (wants('cache')) {
  const { requests, fresh, read } = await measureRereading(bench);
  console.log(
    `\nIn ${requests} later requests, ${fresh} tokens were new and ${read} were read: ${(read / fresh).toFixed(2)}x.`,
  );
}

if (wants('ways')) {
  table('Bringing in a tool', 'Tokens read', 'Right calls');
  console.log((await compareWays(bench)).join('\n'));
}

if (starts.size && answers.size) {
  const tokens = [...starts].map(([label, start]) => ({ label, value: start.tokens, text: count(start.tokens) }));
  const times = [...answers].map(([label, { seconds: value, answered }]) => ({
    label,
    value,
    text: seconds(value) + (answered ? '' : ', no answer yet'),
  }));
  const panels = [
    { title: 'Tokens in the first request, 175 tools', bars: tokens },
    { title: 'Question to answer, 14 tools, cold cache', bars: times },
  ];
  writeFileSync('docs/images/speed.svg', plot(panels));
}
await stop();
process.exit();
