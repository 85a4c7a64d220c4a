import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { until } from '../../support/scratch.ts';
import { assertGone, call, CLI, cleanUp, servers, setUp, skip, STUBBORN, watch } from './pannier.ts';

const IN_PTY = 'import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))';
const EVERYTHING = path.resolve('node_modules/@modelcontextprotocol/server-everything/dist/index.js');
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
    const everything = { command: process.execPath, args: [EVERYTHING], env: { KEY: '${input:key}' } };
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
      'trigger-sampling-request,trigger-elicitation-request',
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
});
