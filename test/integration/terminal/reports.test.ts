import assert from 'node:assert/strict';
import { cleanUp, SAMPLE, servers, setUp } from './pannier.ts';

describe('pannier tools, servers and doctor', () => {
  afterEach(cleanUp);

  it('lists tools with their cost, and those chosen for a question', async () => {
    const { run } = await setUp({ 'mcp.json': servers({ sample: SAMPLE }) });
    const all = JSON.parse((await run('tools', '--trust', '--json')).stdout);
    assert.deepEqual(
      all
        .filter((tool: any) => tool.server === 'sample' && tool.tokens > 0)
        .map((tool: any) => tool.name)
        .sort(),
      ['add_numbers', 'count_words', 'get_current_time', 'multiply_numbers', 'reverse_text', 'summarize_text'],
    );
    assert.match(
      (await run('--trust', 'tools', '--for', 'Multiply 6 by 5')).stdout,
      /multiply_numbers +sample +\d+ tokens/,
    );
    assert.match((await run('tools', '--for', 'Read notes.txt')).stdout, /^3 of 5 tools/);
    assert.doesNotMatch((await run('--trust', 'tools', '--for', 'hello')).stdout, /sample/);
  });

  it('says why a server or its tools are missing', async () => {
    const { run } = await setUp({
      'mcp.json': servers({ sample: { ...SAMPLE, includeTools: ['add_numbers'] } }),
    });
    assert.match((await run('servers')).stdout, /sample: not trusted\. .*--trust/);
    assert.match((await run('servers', '--trust')).stdout, /tools +6 \(5 off\)/);
    const { run: runAlone } = await setUp({ 'mcp.json': servers({ other: { command: 'node', args: 'server.js' } }) });
    const broken = await runAlone('servers');
    assert.match(broken.stderr + broken.stdout, /"args" must be a list[^]*Correct the config first/);
  });

  it('warns of an includeTools name that matches no tool', async () => {
    const { run } = await setUp({ 'mcp.json': servers({ sample: { ...SAMPLE, includeTools: ['add'] } }) }, () => 'Hi.');
    const warning = /mcp\.json.*sample has no tool called "add".*add_numbers/;
    assert.match((await run('doctor', '--trust')).stdout, warning);
    const listed = await run('tools', '--trust');
    assert.match(listed.stderr, warning);
    assert.equal(listed.code, 1);
  });

  it('names a state in /servers as pannier servers does', async () => {
    const { run } = await setUp({ 'my.json': servers({ sample: SAMPLE }) });
    await run('--config', 'my.json', 'servers');
    assert.match((await run('--config', 'my.json', '-p', '/servers')).stdout, /sample.*starts on first use/);
  });

  it('names the server that fails, and exits non-zero', async () => {
    const { run } = await setUp(
      { 'mcp.json': servers({ sample: SAMPLE, lost: { command: 'no-such-command' } }) },
      () => 'Hello.',
    );
    const untrusted = JSON.parse((await run('servers', '--json')).stdout);
    assert.deepEqual(
      untrusted.map((server: any) => server.state.kind),
      ['untrusted', 'untrusted'],
    );
    const [listed, checked] = await Promise.all([run('servers', '--trust'), run('doctor', '--trust')]);
    assert.match(listed.stdout, /lost: failed.*no-such-command/);
    assert.match(checked.stdout, /✓ Ollama[^]*✗ .*lost.*no-such-command/);
    assert.deepEqual([listed.code, checked.code], [1, 1]);
  });
});
