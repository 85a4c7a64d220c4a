import assert from 'node:assert/strict';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { fixtureEntry } from '../../support/servers/fixture.ts';
import { call, cleanUp, servers, setUp, skip } from '../terminal/pannier.ts';

describe('all that a run stores', () => {
  afterEach(cleanUp);

  it('is readable by the user alone, and holds no secret from the config', async function () {
    if (process.platform === 'win32') skip(this, 'Windows has no file modes');
    const secret = 'hunter2-hunter2';
    const config = servers({ s: { ...fixtureEntry(), env: { FIXTURE_SECRET: secret } } });
    const script = [
      call('env', { name: 'FIXTURE_SECRET' }),
      call('read_file', { path: 'a.txt' }),
      call('crash'),
      'Done.',
    ];
    const { run, env } = await setUp({ 'mcp.json': config, 'a.txt': `key ${secret}` }, script);
    const { stdout, stderr, code } = await run('-p', 'Use env and crash', '--trust', '--yes', '--json', '--debug');
    assert.equal(code, 0, stderr);
    assert.ok(!(stdout + stderr).includes(secret));

    const names = readdirSync(env.PANNIER_HOME!, { recursive: true, encoding: 'utf8' });
    assert.ok(names.some((name) => name.endsWith('.jsonl')) && names.some((name) => name.endsWith('.json')));
    for (const name of names) {
      const file = path.join(env.PANNIER_HOME!, name);
      assert.equal(statSync(file).mode & 0o077, 0, name);
      if (statSync(file).isFile()) assert.ok(!readFileSync(file, 'utf8').includes(secret), name);
    }
  });
});
