// Usage: tsx bench/panel.ts. Runs the real webview, channel and chat store in plain Chromium, and prints figures.
import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from 'playwright-core';
import { chatPath } from '../src/core/chat/chat-file.ts';
import { Host } from '../src/core/host.ts';
import type { ChatEvent } from '../src/protocol/events.ts';
import { applyEvent } from '../src/protocol/transcript.ts';
import { Channel, type ChatSource } from '../src/vscode/panel/channel.ts';
import { panelPage } from '../src/vscode/panel/page.ts';
import { scratch } from '../test/support/scratch.ts';
import { launchBrowser } from '../test/support/vscode.ts';
import { longChat, mixedAnswer } from './panel-chat.ts';

const ORIGIN = 'http://127.0.0.1';
const TOKEN_CHARS = 4;
const TOKENS_A_SECOND = 200;
const SAMPLE_TOKENS = 600;
const ANSWER_CHARS = 48_000;

const many = (line: (index: number) => string): string =>
  Array.from({ length: 2000 }, (_, index) => line(index)).join('');
const ANSWERS = {
  'mixed blocks': mixedAnswer(ANSWER_CHARS),
  'one code block': `\`\`\`ts\n${many((n) => `export function f${n}(a: number) {\n  return a + ${n};\n}\n\n`)}`,
  'one list': many((n) => `- Item **${n}** of the list, with a few more words\n`),
  'one table': `| Day | Place | Distance |\n|-|-|-|\n${many((n) => `| ${n} | The pine forest campsite | 48 km |\n`)}`,
  'a wide table': `| File | Function | Returns |\n|-|-|-|\n${many((n) => `| planner/routes${n} | findNearestCampsite | PromiseOfStops |\n`)}`,
  'code in a list': `1. Write this:\n\n   \`\`\`ts\n${many((n) => `   export const f${n} = (a: number) => a + ${n};\n\n`)}`,
  'a nested list': `- All of it\n${many((n) => `  - Item **${n}** of the list, with a few more words\n`)}`,
  'one quote': many((n) => `> Paragraph ${n} of the quote, with *a few* more words.\n>\n`),
  'one paragraph': many((n) => `Sentence ${n} goes on with *the same* paragraph. `),
};

execFileSync(process.execPath, ['esbuild.mjs'], { stdio: 'inherit' });
const browser = await launchBrowser();
const home = { data: scratch(), cache: scratch() };
const host = new Host({
  home,
  folders: [],
  prompts: {},
  sources: () => ({ folders: [] }),
  settings: () => ({}),
  log() {},
});
try {
  for (const turns of [500, 5000]) await measureOpening(turns);
  console.log(`\nStreaming ${TOKENS_A_SECOND} tokens/s into the chat of 1,000 messages (main-thread CPU):`);
  for (const [shape, text] of Object.entries(ANSWERS)) await measureStreaming(shape, text.slice(0, ANSWER_CHARS));
} finally {
  await Promise.all([browser.close(), host.dispose()]);
}

async function openPanel(): Promise<{
  page: Page;
  channel: Channel;
  traffic: { bytes: number; last?: Promise<unknown> };
  cpuMs(): Promise<number>;
}> {
  const page = await browser.newPage({ viewport: { width: 300, height: 800 } });
  await page.route(`${ORIGIN}/**`, (route) => {
    const file = new URL(route.request().url()).pathname.slice(1);
    const body = panelPage({ script: 'webview.js', style: 'webview.css', origin: ORIGIN });
    return route.fulfill(file ? { path: path.join('dist', file) } : { contentType: 'text/html', body });
  });
  await page.addInitScript(`
    window.acquireVsCodeApi = () => ({ postMessage() {}, getState() {}, setState() {} });
    window.longTasks = [];
    new PerformanceObserver((list) => longTasks.push(...list.getEntries())).observe({ type: 'longtask' });
    window.painted = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));`);
  await page.goto(ORIGIN);
  await page.evaluate(
    `document.documentElement.style.cssText = '--vscode-font-size: 13px; --vscode-font-family: sans-serif'`,
  );
  const channel = new Channel((problem) => problem);
  const traffic: { bytes: number; last?: Promise<unknown> } = { bytes: 0 };
  channel.connect((update) => {
    const json = JSON.stringify(update);
    traffic.bytes += json.length;
    traffic.last = page.evaluate(`dispatchEvent(new MessageEvent('message', { data: ${json} })), painted()`);
  });
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Performance.enable', { timeDomain: 'threadTicks' });
  const cpuMs = async (): Promise<number> => {
    await sleep(100);
    await traffic.last;
    const { metrics } = await devtools.send('Performance.getMetrics');
    return 1000 * (metrics.find(({ name }) => name === 'TaskDuration')?.value ?? NaN);
  };
  return { page, channel, traffic, cpuMs };
}

async function measureOpening(turns: number): Promise<void> {
  mkdirSync(host.chats.folder, { recursive: true });
  const lines = [{ format: 'pannier-chat', version: 1 }, ...longChat(turns)].map((line) => `${JSON.stringify(line)}\n`);
  writeFileSync(chatPath(host.chats.folder, `turns-${turns}`), lines.join(''));
  const runs: { total: number; summary: string }[] = [];
  for (let run = 0; run < 5; run++) {
    const { page, channel, traffic, cpuMs } = await openPanel();
    const cpuBefore = await cpuMs();
    const started = performance.now();
    const chat = await host.openChat(`turns-${turns}`);
    const read = performance.now() - started;
    channel.follow(chat);
    await traffic.last;
    const total = performance.now() - started;
    const cpu = (await cpuMs()) - cpuBefore;
    const elements = await page.locator('main *').count();
    runs.push({
      total,
      summary: `${read.toFixed(0)} ms reading the file, ${cpu.toFixed(0)} ms of main-thread CPU; ${(traffic.bytes / 1000).toFixed(0)} KB sent, ${elements} elements`,
    });
    await page.close();
  }
  const median = runs.sort((a, b) => a.total - b.total)[2];
  console.log(
    `Opening ${(2 * turns).toLocaleString('en')} messages with a 5 MB result, to first paint: ${median?.total.toFixed(0)} ms (median of 5; ${median?.summary})`,
  );
}

async function measureStreaming(shape: string, text: string): Promise<void> {
  const { page, channel, cpuMs } = await openPanel();
  const { id, transcript } = await host.openChat('turns-500');
  let listener: (event: ChatEvent) => void;
  const chat: ChatSource = { id, transcript, subscribe: (next) => ((listener = next), () => undefined) };
  const emit = (event: ChatEvent): void => (applyEvent(transcript, event), listener(event));
  channel.follow(chat);
  emit({ type: 'turn-started', turn: 'streamed', at: '', model: 'model', message: { text: 'Go on' } });

  let sent = 0;
  const write = (chars: number): void => emit({ type: 'text-delta', text: text.slice(sent, (sent += chars)) });
  const measure = async (work: () => unknown): Promise<{ cpu: number; longest: number }> => {
    const before = await cpuMs();
    const since = await page.evaluate<number>('performance.now()');
    await work();
    const cpu = (await cpuMs()) - before;
    const durations = `longTasks.filter((task) => task.startTime >= ${since}).map((task) => task.duration)`;
    return { cpu, longest: await page.evaluate<number>(`painted().then(() => Math.max(0, ...${durations}))`) };
  };
  const stream = async (): Promise<void> => {
    const started = performance.now();
    for (let token = 0; token < SAMPLE_TOKENS; token++) {
      await sleep(Math.max(0, started + (1000 * token) / TOKENS_A_SECOND - performance.now()));
      write(TOKEN_CHARS);
    }
  };

  const early = await measure(stream);
  write(text.length - sent - SAMPLE_TOKENS * TOKEN_CHARS);
  const late = await measure(stream);
  const ending = await measure(() => emit({ type: 'reply', text, thinking: '', calls: [] }));
  const perToken = ({ cpu }: { cpu: number }): string => (cpu / SAMPLE_TOKENS).toFixed(2);
  const tasks = (longest: number): string => (longest ? `longest task ${longest.toFixed(0)} ms` : 'no task over 50 ms');
  console.log(
    `  ${shape.padEnd(15)} ${perToken(early)} ms a token at the start, ${perToken(late)} after 45 KB`,
    `(${(late.cpu / early.cpu).toFixed(1)}x), ${tasks(Math.max(early.longest, late.longest))};`,
    `${ending.cpu.toFixed(0)} ms at its end, ${tasks(ending.longest)}`,
  );
  await page.close();
}
