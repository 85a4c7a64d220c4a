import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { until } from '../../support/scratch.ts';
import { cleanUp as closeServers } from '../../support/servers/harness.ts';
import { protectedServer } from '../../support/servers/oauth.ts';
import { assertGone, call, CLI, cleanUp, EVERYTHING, later, servers, setUp, skip, STUBBORN, watch } from './pannier.ts';

const IN_PTY = 'import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))';
const PROMPT = /\n> /;

function openPty({ cwd, env }: { cwd: string; env: Record<string, string> }, ...args: string[]) {
  const run = watch(spawn(python(), ['-c', IN_PTY, process.execPath, CLI, ...args], { cwd, env }));
  let seen = 0;
  /** Waits for new output that matches, then types. */
  async function at(pattern: RegExp, keys = '') {
    const text = () => stripVTControlCharacters(run.stdout).slice(seen);
    const match = await until(() => pattern.exec(text())).catch(() => assert.fail(`No ${pattern} in:\n${text()}`));
    seen += match.index + match[0].length;
    run.child.stdin.write(keys);
  }
  return Object.assign(run, { at });
}

/** Makes the browser a script that notes its address in the file `opened`, and gives a wait for that. */
function recordBrowser({ cwd, env, has, read }: Awaited<ReturnType<typeof setUp>>) {
  env.BROWSER = path.join(cwd, 'browser');
  writeFileSync(env.BROWSER, '#!/bin/sh\nprintf "%s\\n" "$1" >> opened\n', { mode: 0o755 });
  return () => until(() => has('opened') && read('opened').trim()) as Promise<string>;
}

let found: string | undefined;
const python = () =>
  (found ??=
    spawnSync('python3', ['-c', 'import pty, sys; print(sys.executable)'], { encoding: 'utf8' }).stdout?.trim() ?? '');

describe('the terminal chat, through a pty', function () {
  before(function () {
    if (!python()) skip(this, 'the pty tests need python3 with its pty module');
  });
  afterEach(cleanUp);

  it('asks for trust and approval, streams, stops at Ctrl-C and recalls history', async () => {
    const script = [
      call('act', { what: 'the thing' }),
      { content: ['It is **do', 'ne**.'] },
      { content: 'Once upon', hang: true },
      'Short.',
    ];
    const place = await setUp({ 'mcp.json': servers({ stubborn: STUBBORN }) }, script);
    const pty = openPty(place);
    await pty.at(/stubborn-server\.mjs[^]*\[y\/N\]: /);
    assert.ok(!place.has('pid'));
    await pty.at(/^/, 'y\r');
    await pty.at(/stubborn: 1 tool: act[^]*\n> /, 'tools\r');
    await pty.at(/act[^]*\n> /, 'Use act\r');
    await pty.at(/"what": "the thing"[^]*Allow\?.*: /, 'y\r');
    await pty.at(/It is done\.[^]*\n> /, 'Tell a story\r');
    await pty.at(/Once upon/, '\x03');
    await pty.at(/Stopped[^]*\n> /, '\x1b[A');
    await pty.at(/Tell a story/, '\r');
    await pty.at(/Short\.[^]*\n> /, 'quit\r');
    assert.equal((await pty.ended).code, 0);
    assert.ok(pty.stdout.includes('\x1b[1mdone\x1b[22m'));
    assert.equal(place.read('acted'), 'the thing\n');
    await assertGone(place.read('pid'));
  });

  it('shows a diff, takes no answer typed before the question, and respects NO_COLOR', async () => {
    const edit = {
      content: ['Let ', 'me ', 'see', '.'],
      delayMs: 100,
      ...call('edit_file', { path: 'a.txt', old_text: 'one', new_text: 'two' }),
    };
    const place = await setUp({ 'a.txt': 'one\n' }, [edit, 'Left alone.']);
    place.env.NO_COLOR = '1';
    const pty = openPty(place);
    await pty.at(PROMPT, 'Edit a.txt,\ras pasted\r');
    await pty.at(/Let /, 'y\r');
    await pty.at(/-one\s+\+two\s+Allow\?.*: /, '\r');
    await pty.at(/Left alone[^]*\n> y/, '\x03\x04');
    assert.equal((await pty.ended).code, 0);
    assert.equal(place.read('a.txt'), 'one\n');
    assert.match(place.sent(0), /Edit a\.txt,\\nas pasted/);
    assert.ok(!pty.stdout.split('\x1b').some((sequence) => /^\[[\d;]*m/.test(sequence)));
  });

  it("asks for a hidden input, a server's form and its sampling request", async () => {
    const everything = { ...EVERYTHING, env: { KEY: '${input:key}' } };
    const inputs = [{ id: 'key', type: 'promptString', description: 'Your key', password: true }];
    const script = [
      call('trigger-sampling-request', { prompt: 'Name a bird' }),
      'A wren.',
      call('trigger-elicitation-request'),
      'Done.',
    ];
    const place = await setUp({ 'my.json': JSON.stringify({ inputs, servers: { everything } }) }, script);
    const pty = openPty(
      place,
      '--config',
      'my.json',
      '--allow',
      'trigger-sampling-request, trigger-elicitation-request',
      '-p',
      'Use everything',
    );
    await pty.at(/Your key[^]*key: /, 'hunter22\r');
    await pty.at(/Name a bird\s+Allow\?.*: /, 'y\r');
    await pty.at(/Go on\?.*: /, 'y\r');
    await pty.at(/String: /, 'Ada\r');
    const skipOptionalFields = setInterval(() => pty.child.stdin.write('\r'), 70);
    await pty.ended.finally(() => clearInterval(skipOptionalFields));
    assert.match(place.sent(), /A wren.*Ada/);
    assert.doesNotMatch(pty.stdout, /hunter22/);
  });

  it('signs in through the browser only after a yes, and keeps the token for a script', async () => {
    later(closeServers);
    const { url, grants, calls, access } = await protectedServer();
    const script = [call('run'), 'Ran.', call('run'), 'Ran again.'];
    const place = await setUp({ 'my.json': servers({ remote: { url } }) }, script);
    const opened = recordBrowser(place);
    const flags = ['--config', 'my.json', '--allow', 'run'];
    assert.match((await place.run(...flags, 'servers')).stdout, /remote: failed.*sign in/);

    const declined = openPty(place, ...flags, 'servers');
    await declined.at(/Sign in to the server remote at:[^]*\[y\/N\]: /, '\r');
    assert.deepEqual([(await declined.ended).code, place.has('opened'), grants], [1, false, []]);

    const pty = openPty(place, ...flags, '-p', 'Use run');
    await pty.at(/Open it in your browser\?.*: /, 'y\r');
    const page = await opened();
    assert.ok(pty.stdout.includes(page));
    await fetch(page);
    assert.equal((await pty.ended).code, 0);
    assert.ok(!pty.stdout.includes([...access][0]!));

    assert.equal((await place.run(...flags, '-p', 'Use run')).stdout, 'Ran again.\n');
    assert.deepEqual([grants, calls.length], [['authorization_code'], 2]);
  });

  it("shows a server's page whole, and opens exactly that one after a yes", async () => {
    const pages = ['no', 'yes'].map((answer) => `http://127.0.0.1/${answer}?a=1&b=$(x);c`);
    const script = [...pages.map((url) => call('trigger-url-elicitation', { url })), 'Done.'];
    const place = await setUp({ 'my.json': servers({ everything: EVERYTHING }) }, script);
    const opened = recordBrowser(place);
    const pty = openPty(place, '--config', 'my.json', '--yes', '-p', 'Use trigger-url-elicitation');
    await pty.at(/\/no\?a=1&b=\$\(x\);c\s+Open it in your browser\?.*: /, 'n\r');
    await pty.at(/\/yes\?a=1[^]*Open it in your browser\?.*: /, 'y\r');
    assert.equal((await pty.ended).code, 0);
    assert.equal(await opened(), pages[1]);
    assert.match(place.sent(), /decline.*accept/i);
  });

  it('leaves no server running when its terminal is closed', async () => {
    const place = await setUp({ 'mcp.json': servers({ stubborn: STUBBORN }) });
    const pty = openPty(place, '--trust');
    await pty.at(PROMPT);
    pty.child.kill();
    await assertGone(place.read('pid'));
  });

  it('sends nothing to a cloud model after a no', async () => {
    const place = await setUp({}, ['Hello.'], { models: [{ name: 'big:cloud', remote: true }] });
    const pty = openPty(place, '-m', 'big:cloud', '-p', 'A secret');
    await pty.at(/leave this machine[^]*\[y\/N\]: /, 'n\r');
    assert.deepEqual([(await pty.ended).code, place.ollama.requests], [1, []]);
  });
});

describe('the terminal chat, through pipes', () => {
  afterEach(cleanUp);

  it('takes a message a line, never as an approval, and ends with stdin', async () => {
    const { pipe, has, read, sent } = await setUp({ 'mcp.json': servers({ stubborn: STUBBORN }) }, [
      call('act'),
      'One.',
      'Two.',
      'Three.',
    ]);
    const { code, stdout } = await pipe('Use act\r\ny\r\n/clear\r\nAfresh', '--trust');
    assert.deepEqual([code, stdout, has('acted')], [0, 'One.\nTwo.\nThree.\n', false]);
    assert.doesNotMatch(sent(), /Use act/);
    await assertGone(read('pid'));
  });

  it('tells each problem of the config and its servers once', async () => {
    const files = { 'mcp.json': servers({ empty: {}, lost: { command: 'no-such-command' } }) };
    const { pipe } = await setUp(files, () => 'Fine.');
    const told = (text: string, problem: RegExp) => text.split('\n').filter((line) => problem.test(line)).length;
    const runs = await Promise.all(
      [['--trust'], ['--trust', '--quiet'], []].map((flags) => pipe('One\nTwo\n', ...flags)),
    );
    assert.deepEqual(
      runs.map(({ stderr }) =>
        [/no "command"/, /no-such-command/, /not approved/].map((problem) => told(stderr, problem)),
      ),
      [
        [1, 1, 0],
        [1, 1, 0],
        [1, 0, 1],
      ],
    );
  });

  it('ends at /bye, as Ollama does', async () => {
    const { pipe, ollama } = await setUp({}, () => 'One.');
    assert.deepEqual([(await pipe('/bye\nNever sent\n')).code, ollama.requests.length], [0, 0]);
  });

  it('takes its own commands in any letter case, and keeps to JSON with --json', async () => {
    const { pipe, ollama } = await setUp({}, ['One.']);
    const { code, stdout } = await pipe('First\n/History\n/HELP\n/Exit\nNever sent\n', '--json');
    const [history, help] = stdout
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line))
      .slice(-2);
    assert.match(history.markdown, /First[^]*One\./);
    assert.match(help.markdown, /\/tools[^]*\/history[^]*\/exit/);
    assert.deepEqual([code, ollama.requests.length], [0, 1]);
  });
});
