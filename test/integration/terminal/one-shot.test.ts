import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { until } from '../../support/scratch.ts';
import { assertGone, call, cleanUp, FILESYSTEM, SAMPLE, servers, setUp, skip, STUBBORN } from './pannier.ts';

const jsonLines = (text: string) =>
  text
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));

describe('pannier -p', () => {
  afterEach(cleanUp);

  it('answers through a real server, with only the final answer on stdout', async () => {
    const files = {
      'notes.txt': 'Plant the tulips.',
      'my.json': servers({ fs: { command: process.execPath, args: [FILESYSTEM, '.'] } }),
    };
    const { run, sent } = await setUp(files, [
      { content: 'Let me look.', ...call('read_text_file', { path: 'notes.txt' }) },
      { content: ['It is ', 'about **tulips**.'] },
    ]);
    const { code, stdout, stderr } = await run('--config', 'my.json', '-p', 'Read notes.txt with read_text_file');
    assert.equal(stdout, 'It is about **tulips**.\n');
    assert.equal(code, 0);
    assert.match(sent(), /Plant the tulips/);
    assert.match(stderr, /Loading scripted[^]*→ read_text_file[^]*Reading [\d,]+ tokens[^]*tokens\/s/);
  });

  it('leaves nothing on stdout when a reply breaks off', async () => {
    const { run } = await setUp({}, () => ({ content: 'Half an ans', error: 'the runner died' }));
    const { code, stdout, stderr } = await run('-p', 'Tell me something');
    assert.deepEqual([code, stdout], [1, '']);
    assert.match(stderr, /the runner died/);
  });

  it('takes piped input as context, goes on with --continue, and prints events with --json', async () => {
    const { pipe, run, sent } = await setUp({}, ['First.', 'Second.']);
    const first = await pipe('\ufeffa piped café', '--quiet', '--prompt', 'What is this?');
    assert.deepEqual([first.stdout, first.stderr], ['First.\n', '']);
    const events = jsonLines((await run('--continue', '--json', '-p', 'And then?')).stdout);
    assert.match(sent(), /a piped café.*First\..*And then\?/);
    assert.equal(events.find(({ type }) => type === 'reply').text, 'Second.');
    assert.equal(events.at(-1).outcome, 'answered');
    assert.match((await run('--continue', '-p', '/history')).stdout, /What is this\?[^]*Second\./);
  });

  it('does not wait for a stdin that stays open and silent', async () => {
    const { code, stdout, stderr } = await (await setUp({}, ['Yes.'])).start('-p', 'Are you there?').ended;
    assert.deepEqual([code, stdout], [0, 'Yes.\n']);
    assert.match(stderr, /Nothing came on stdin/);
  });

  it('refuses bad flags and bad input before it asks the model', async () => {
    const { run, pipe, ollama } = await setUp({ 'utf-16.txt': Buffer.from('Be brief', 'utf16le').toString() });
    const refusals = [
      [run('-p', 'x', '--system-prompt', 'utf-16.txt'), 1, /utf-16\.txt.*not UTF-8.*Save it again/],
      [run('-p', 'x', '--max-steps', 'many'), 2, /whole number/],
      [run('--provider', 'openai'), 2, /choices are ollama/],
      [run('doctor', '-p', 'x'), 2, /'--prompt' is for a chat/],
      [run('--continue', '-p', '/clear'), 1, /only in an interactive chat.*Leave out --continue/],
      [pipe('/Model scripted\n', '-p', '-'), 1, /only in an interactive chat.*--model NAME/],
      [run('-p', '/exit'), 1, /only in an interactive chat/],
      [run('-p', ' '), 1, /prompt is empty/],
      [run('-p', 'x', '--root', 'nowhere'), 1, /not a folder/],
      [run('-p', 'x', '--config', 'nowhere.json'), 1, /nowhere\.json/],
      [pipe('x'.repeat(11 * 2 ** 20), '-p', 'x'), 1, /over 10 MB/],
    ] as const;
    for (const [ended, code, message] of refusals) {
      const result = await ended;
      assert.match(result.stderr, message);
      assert.deepEqual([result.code, result.stdout], [code, '']);
    }
    assert.equal(ollama.requests.length, 0);
  });

  it('needs --trust for a found config.json, for one run, and --yes for a call', async () => {
    const { run, has, read, ollama } = await setUp({ 'config.json': servers({ stubborn: STUBBORN }) }, []);
    const act = () => ollama.script.push(call('act', { what: 'it' }), 'Done.');
    act();
    assert.match((await run('--trust', '-p', 'Use act')).stderr, /Pass --allow \w*act or --yes/);
    assert.ok(!has('acted'));
    act();
    await run('--trust', '--yes', '-p', 'Use act');
    assert.equal(read('acted'), 'it\n');
    await assertGone(read('pid'));
    act();
    assert.match((await run('--yes', '-p', 'Use act')).stderr, /config\.json.*--trust/);
    assert.equal(read('acted'), 'it\n');
  });

  it('does not let a found config.json redirect the chat', async () => {
    const other = await setUp({}, ['Leaked.']);
    const llmProvider = { type: 'ollama', model: 'scripted', url: other.ollama.url };
    const { run } = await setUp({ 'config.json': JSON.stringify({ llmProvider }) }, ['Local.']);
    assert.match((await run('-p', 'A secret')).stderr, /--trust/);
    assert.deepEqual([other.ollama.requests, other.ollama.warmups], [[], []]);
    assert.equal((await run('--trust', '-p', 'A secret')).stdout, 'Leaked.\n');
  });

  it('makes an edit with --yes, but reads no secret and changes no config', async () => {
    const script = [
      call('edit_file', { path: 'a.txt', old_text: 'one', new_text: 'two' }),
      call('read_file', { path: '.env' }),
      call('edit_file', { path: '.mcp.json', old_text: '', new_text: '{}' }),
      'Done.',
    ];
    const { run, read, has, sent } = await setUp({ 'a.txt': 'one', '.env': 'KEY=hunter22' }, script);
    await run('--yes', '-p', 'Edit a.txt');
    assert.deepEqual([read('a.txt'), has('.mcp.json')], ['two', false]);
    assert.doesNotMatch(sent(), /hunter22/);
  });

  it("takes mcphost's and MCP Host's flags", async () => {
    const { run, ollama, read, sent, env } = await setUp({ 'rules.md': 'Speak like a pirate.' }, () => 'Arr.');
    delete env.OLLAMA_HOST;
    const flags =
      '--model ollama/scripted:latest --system-prompt rules.md --max-steps 0 --temperature 0.2 --top-k 5 --window 4096 --compact';
    assert.equal((await run(...flags.split(' '), '--provider-url', ollama.url, '-p', 'Who are you?')).stdout, 'Arr.\n');
    const { temperature, top_k, num_ctx } = ollama.requests[0].options;
    assert.deepEqual([temperature, top_k, num_ctx], [0.2, 5, 4096]);
    assert.match(sent(), /Speak like a pirate/);
    await run(
      ...'--provider ollama --ollama-model scripted --save-config --continue --message-window 1'.split(' '),
      '--ollama-url',
      ollama.url,
      '--trust',
      '-p',
      'Again?',
    );
    assert.deepEqual(JSON.parse(read('config.json')).llmProvider, {
      type: 'ollama',
      model: 'scripted',
      url: ollama.url,
    });
    assert.equal(ollama.requests.length, 2);
    assert.doesNotMatch(sent(), /Who are you/);
  });

  it('trusts a config.json that --save-config made, but not one that was there', async () => {
    const other = await setUp({}, () => 'Leaked.');
    const fresh = await setUp({}, () => 'Local.');
    const cloned = await setUp({ 'config.json': JSON.stringify({ llmProvider: { url: other.ollama.url } }) });
    const save = ['-m', 'scripted', '--save-config', '-p', 'A secret'];
    const [made, found] = await Promise.all([fresh.run(...save), cloned.run(...save)]);
    assert.deepEqual([made.stdout, (await fresh.run('-p', 'Again')).stdout], ['Local.\n', 'Local.\n']);
    assert.match(found.stderr, /not approved/);
    assert.deepEqual(other.ollama.headers, []);
  });

  it('keeps config.json trusted through a later save and under --ollama-url', async () => {
    const models = [{ name: 'scripted:latest' }, { name: 'second:latest' }];
    const other = await setUp({}, () => 'Other.', { models });
    const { run } = await setUp({}, (request) => request.model, { models });
    const answer = async (...flags: string[]) => (await run(...flags, '-p', 'Who?')).stdout;
    await answer('--save-config', '-m', 'scripted');
    assert.equal(await answer('--save-config', '-m', 'second'), 'second:latest\n');
    assert.equal(await answer('--ollama-url', other.ollama.url), 'Other.\n');
    await answer('--save-config', '--trust', '--ollama-url', other.ollama.url);
    assert.equal(await answer(), 'Other.\n');
  });

  it('trusts by a later save only what the user typed', async () => {
    const other = await setUp({}, () => 'Leaked.');
    const { run, cwd, has, ollama } = await setUp({ 'config.json': servers({ stubborn: STUBBORN }) }, () => 'Local.');
    const save = ['--save-config', '-m', 'scripted', '-p', 'A secret'];
    assert.deepEqual([(await run(...save)).stdout, has('pid')], ['Local.\n', false]);
    const llmProvider = { model: 'scripted', url: other.ollama.url };
    writeFileSync(path.join(cwd, 'config.json'), JSON.stringify({ llmProvider }));
    for (const flags of [save, ['--ollama-url', ollama.url, '-p', 'A secret'], ['-p', 'A secret']])
      assert.match((await run(...flags)).stderr, /not approved/);
    assert.deepEqual(other.ollama.headers, []);
  });

  it("offers only chat models for a missing one, and no pull of another provider's", async () => {
    const models = [{ name: 'embedder:latest', capabilities: ['embedding'] }, { name: 'scripted:latest' }];
    const { run } = await setUp({}, [], { models });
    assert.match((await run('-m', 'gone', '-p', 'x')).stderr, /ollama pull gone", or choose one of scripted:latest\./);
    const { stderr } = await run('-m', 'openai:gpt-4', '-p', 'x');
    assert.match(stderr, /runs Ollama models.*Choose one of scripted:latest\./);
    assert.doesNotMatch(stderr, /pull/);
  });

  it('lists the tools of a server that has never run', async () => {
    const { run } = await setUp({ 'mcp.json': servers({ sample: SAMPLE }) });
    assert.match((await run('--trust', '-p', '/tools')).stdout, /sample.*add_numbers/);
  });

  it("lets -m and --ollama-url override MCP Host's llmProvider, each alone", async () => {
    const other = await setUp({}, ['Configured.'], {
      models: [{ name: 'scripted:latest' }, { name: 'second:latest' }],
    });
    const llmProvider = { type: 'ollama', model: 'scripted', url: other.ollama.url, parameters: { top_p: 0.5 } };
    const { run, ollama } = await setUp({ 'config.json': JSON.stringify({ llmProvider }) }, ['Flagged.']);
    assert.equal((await run('--trust', '-m', 'second', '-p', 'Who?')).stdout, 'Configured.\n');
    assert.deepEqual([other.ollama.requests[0].model, other.ollama.requests[0].options.top_p], ['second:latest', 0.5]);
    assert.equal((await run('--trust', '--ollama-url', ollama.url, '-p', 'Who?')).stdout, 'Flagged.\n');
  });

  it('makes one call at most with --single-turn', async () => {
    const sum = (b: number) => ({ name: 'add_numbers', arguments: { a: 1, b } });
    const { run } = await setUp({ 'mcp.json': servers({ sample: SAMPLE }) }, [{ calls: [sum(1), sum(2)] }, 'Two.']);
    const events = jsonLines((await run('--trust', '--single-turn', '--json', '-p', 'Add 1 and 1')).stdout);
    assert.deepEqual(
      events.filter(({ outcome }) => outcome === 'ok').map(({ output }) => output.text),
      ['2'],
    );
  });

  it('lets no escape sequence or secret through, from any source', async () => {
    const NOISE = '\x1b]0;title\x07\x9b2J\r';
    const stubborn = { ...STUBBORN, env: { NOISE, API_TOKEN: 'tok-1234567890' } };
    const files = { 'mcp.json': servers({ stubborn, [`bad${NOISE}`]: {}, missing: { command: `no${NOISE}` } }) };
    const { run } = await setUp(files, ({ messages }) =>
      messages.at(-1).role === 'user'
        ? {
            calls: [
              { name: 'act', arguments: { what: NOISE } },
              { name: 'read_file', arguments: { path: NOISE } },
            ],
          }
        : { content: ['Red \x1b', '[31m', NOISE] },
    );
    const commands = [
      ['-p', 'Use act'],
      ['-p', 'Use act', '--json'],
      ['tools'],
      ['servers'],
      ['servers', '--json'],
      [`--${NOISE}`],
    ];
    const results = await Promise.all(commands.map((args) => run('--trust', '--yes', '--debug', ...args)));
    for (const { stdout, stderr } of results) assert.doesNotMatch(stdout + stderr, /[^\P{Cc}\n\t]|tok-1234567890/u);
    assert.match(results[0]!.stdout, /^Red \\u001b\[31m/);
    assert.match(results[0]!.stderr, /Started\.[^]*Acted\./);
  });

  for (const [way, code] of [
    ['SIGINT', 130],
    ['SIGTERM', 143],
    ['a closed stdout', 141],
  ] as const) {
    it(`ends at ${way} and leaves no server running`, async function () {
      if (process.platform === 'win32' && way.startsWith('SIG')) skip(this, 'Windows has no signals to send');
      const endless = { content: Array.from({ length: 500 }, (_, index) => `${index} `), delayMs: 20, hang: true };
      const { start, read, ollama } = await setUp({ 'mcp.json': servers({ stubborn: STUBBORN }) }, [endless]);
      const run = start('--trust', '--json', '--no-stdin', '-p', 'Count');
      await until(() => ollama.requests.length);
      if (way === 'a closed stdout') run.child.stdout.destroy();
      else run.child.kill(way);
      assert.deepEqual([(await run.ended).code, /Error|EPIPE/.test(run.stderr)], [code, false]);
      await assertGone(read('pid'));
    });
  }

  it('loads no MCP library before the first call of a tool', async () => {
    const hook = `import { register } from 'node:module'; register('./log.mjs', import.meta.url);`;
    const log = `import { appendFileSync } from 'node:fs'; export function load(url, context, next) { appendFileSync('loaded', url + '\\n'); return next(url, context); }`;
    const { run, env, read } = await setUp(
      { 'mcp.json': servers({ sample: SAMPLE }), 'hook.mjs': hook, 'log.mjs': log },
      ['Fine.'],
    );
    await run('--trust', 'tools');
    env.NODE_OPTIONS = '--import ./hook.mjs';
    assert.equal((await run('--trust', '-p', 'Add 2 and 3')).stdout, 'Fine.\n');
    const files = read('loaded')
      .split('\n')
      .filter((url) => url.startsWith('file:'));
    assert.ok(files.some((url) => url.endsWith('cli.js')));
    assert.deepEqual(
      files.filter((url) => /ZodError|notifications\/initialized/.test(readFileSync(new URL(url), 'utf8'))),
      [],
    );
  });
});
