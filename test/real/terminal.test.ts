import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { CLI, cleanUp, environment, FILESYSTEM, servers, skip, watch } from '../integration/terminal/pannier.ts';
import { scratch } from '../support/scratch.ts';

const { PANNIER_TEST_OLLAMA = '', PANNIER_TEST_MODEL = '' } = process.env;

describe('pannier -p, with real weights', function () {
  this.timeout(300_000);
  afterEach(cleanUp);

  it('reads a file through a tool and answers from it', async function () {
    if (!PANNIER_TEST_OLLAMA || !PANNIER_TEST_MODEL)
      skip(this, 'no real Ollama: set PANNIER_TEST_OLLAMA and PANNIER_TEST_MODEL');
    const cwd = scratch({
      'notes.txt': 'The lighthouse on Skerry Point needs a new lamp. The keeper will fit it on Tuesday.',
      'mcp.json': servers({ filesystem: { command: process.execPath, args: [FILESYSTEM, '.'] } }),
    });
    const flags = ['--trust', '--json', '--no-stdin', '--model', PANNIER_TEST_MODEL, '--temperature', '0'];
    const args = [CLI, ...flags, '-p', "Read notes.txt and summarize what it's about"];
    const env = environment({ OLLAMA_HOST: PANNIER_TEST_OLLAMA });
    const { code, stdout, stderr } = await watch(spawn(process.execPath, args, { cwd, env })).ended;
    assert.equal(code, 0, stderr);
    const events = stdout
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line));
    const answer = events.findLast(({ type }) => type === 'reply').text;
    assert.ok(
      events.some(({ type, output }) => type === 'call-ended' && output.text.includes('Skerry Point')),
      answer,
    );
    assert.match(answer, /lighthouse|lamp/i);
  });
});
