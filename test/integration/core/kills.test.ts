import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { createInterface } from 'node:readline';
import fc from 'fast-check';
import { allow, calling, closeHosts, digest, scriptedHost } from '../../support/host.ts';
import { Host } from '../../../src/core/host.ts';
import { findHome } from '../../../src/core/config/home.ts';
import { scratch, until } from '../../support/scratch.ts';
import { fixtureEntry, isAlive, linesOf } from '../../support/servers/fixture.ts';

const QUESTION = 'Use count and slow';
const STEPS = [
  { content: 'First one.', ...calling('count', { label: 'one' }), delayMs: 2 },
  { calls: [...calling('slow', { ms: 10 }).calls, ...calling('count', { label: 'two' }).calls], delayMs: 2 },
  { content: ['All ', 'is ', 'done.'], delayMs: 2 },
];
// The model asks for each call once, so a call that runs twice is Pannier's doing.
const script = ({ messages }: any) =>
  messages.some(({ content }: any) => content.endsWith('Go on'))
    ? 'Resumed.'
    : STEPS[Math.min(2, messages.filter(({ role }: any) => role === 'assistant').length)];

/** After which event of the turn the kill comes, and how many milliseconds later. */
const KILLS = fc.sample(fc.record({ event: fc.noBias(fc.integer({ min: 1, max: 26 })), delay: fc.nat(4) }), {
  seed: 200,
  numRuns: 200,
});

async function killOnce(victim: string, kill: (typeof KILLS)[number]) {
  const [counter, pids] = ['count', 'pids'].map((name) => path.join(scratch(), name));
  const env = { ...process.env, PANNIER_HOME: scratch() };
  const servers = { s: fixtureEntry({ counter, pids, ...(victim === 'the host' && { fault: 'stubborn' }) }) };
  const { host, another, chat, ollama, folder, config } = await scriptedHost(script, {
    servers,
    options: { home: findHome(env) },
  });
  const seen: any[] = [];
  const watch = (strike: () => void) => (event: unknown) => {
    if (seen.push(event) === kill.event) setTimeout(strike, kill.delay);
  };
  if (victim === 'the host') {
    const args = [
      path.resolve('dist/cli.js'),
      '-p',
      QUESTION,
      '--json',
      '--yes',
      '--config',
      config,
      '--ollama-url',
      ollama.url,
    ];
    const child = spawn(process.execPath, args, { cwd: folder, env, stdio: ['ignore', 'pipe', 'ignore'] });
    const onEvent = watch(() => child.kill('SIGKILL'));
    createInterface(child.stdout).on('line', (line) => onEvent(JSON.parse(line)));
    await once(child, 'close');
  } else {
    const killServer = () =>
      linesOf(pids)
        .filter(isAlive)
        .forEach((pid) => process.kill(Number(pid), 'SIGKILL'));
    chat.subscribe(watch(victim === 'Ollama' ? () => chat.busy && ollama.cut() : killServer));
    await chat.send({ text: QUESTION }, allow);
    await host.dispose();
  }
  await until(() => !linesOf(pids).some(isAlive));

  const next: Host = another();
  const reopened = await next.openChat((await next.chats.latest())!);
  const turn = digest(reopened.transcript.turns[0]);
  assert.ok(turn.outcome && !/waiting|running|asking/.test(turn.states.join()));
  for (const event of seen) {
    if (event.type === 'call-ended')
      assert.equal(turn.calls.find(({ call }) => call.id === event.call)?.output?.text, event.output.text);
    if (event.type === 'reply' && event.text)
      assert.ok(turn.parts.some((part) => part.kind === 'reply' && part.text === event.text));
  }
  assert.equal(digest(await reopened.send({ text: 'Go on' }, allow)).answer, 'Resumed.');
  const ran = linesOf(counter);
  assert.deepEqual(ran, [...new Set(ran)]);
  // A call that ran is never recorded as one that did not.
  for (const label of ran)
    assert.match(turn.calls.find(({ call }) => call.arguments.label === label)!.state, /ok|unknown|error/);
  await next.dispose();
  await until(() => !linesOf(pids).some(isAlive));
}

describe('a kill at a seeded point of a turn', () => {
  afterEach(closeHosts);

  for (const [index, victim] of ['Ollama', 'a server', 'the host'].entries()) {
    const kills = KILLS.filter((_, at) => at % 3 === index);
    it(`of ${victim}, ${kills.length} times, loses nothing, repeats no call and leaves no process`, async function () {
      this.timeout(400_000);
      const waiting = [...kills];
      const worker = async () => {
        for (let kill = waiting.pop(); kill; kill = waiting.pop()) {
          await killOnce(victim, kill).catch((error) => assert.fail(`${JSON.stringify(kill)}: ${error.stack}`));
        }
      };
      await Promise.all([worker(), worker(), worker(), worker()]);
    });
  }
});
