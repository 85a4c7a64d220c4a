import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { addServer } from '../../../src/core/config/edit.ts';
import { loadConfig } from '../../../src/core/config/load.ts';
import { Marks } from '../../../src/core/config/marks.ts';
import { SERVER_PRESETS } from '../../../src/core/config/presets.ts';
import { Redactor } from '../../../src/core/config/secrets.ts';
import type { Config } from '../../../src/core/config/types.ts';
import { Supervisor } from '../../../src/core/mcp/supervisor.ts';
import { scratch } from '../../support/scratch.ts';
import { memoryStore } from '../../unit/config/fixtures.ts';

const script = (name: string) => path.resolve(`node_modules/@modelcontextprotocol/server-${name}/dist/index.js`);

describe('config with real servers', () => {
  let supervisor: Supervisor;
  let prompts: string[];
  afterEach(() => supervisor.dispose());

  function supervise(folder: string) {
    const home = { data: scratch(), cache: scratch() };
    prompts = [];
    supervisor = new Supervisor({
      home,
      variables: {
        folders: [folder],
        env: process.env,
        secrets: memoryStore(),
        redactor: new Redactor(),
        askInput: async () => 'typed-secret',
      },
      trust: new Marks(path.join(home.data, 'trust')),
      switches: new Marks(path.join(home.data, 'switches')),
      log: () => {},
      prompts: { askTrust: async (requests) => prompts.push(requests.flatMap(({ lines }) => lines).join('\n')) > 0 },
      roots: () => [],
    });
    let config: Config | undefined;
    return async () => supervisor.configure((config = await loadConfig({ folders: [folder] }, config)).servers);
  }

  async function call(name: string, args = {}) {
    const tool = (await supervisor.listTools({ start: true }))
      .flatMap(({ tools }) => tools)
      .find((other) => other.name === name);
    return (await supervisor.callTool(tool!, args, { signal: AbortSignal.timeout(15_000), onProgress: () => {} })).text;
  }

  it('starts the Node presets in a folder with spaces and accents', async () => {
    const folder = path.join(scratch({ 'mon été/note.txt': 'Bonjour' }), 'mon été');
    for (const { name, entry } of SERVER_PRESETS.filter(({ entry }) => entry.command === 'npx')) {
      // The installed package stands in for the one that npx would download.
      const args = [script(name), ...(entry.args as string[]).slice(2)];
      await addServer(path.join(folder, '.vscode/mcp.json'), name, { ...entry, command: process.execPath, args }, [
        folder,
      ]);
    }
    await supervise(folder)();
    assert.match(await call('read_text_file', { path: path.join(folder, 'note.txt') }), /Bonjour/);
    await call('create_entities', { entities: [{ name: 'Kettle', entityType: 'thing', observations: [] }] });
    assert.match(readFileSync(path.join(folder, '.mcp-memory.jsonl'), 'utf8'), /Kettle/);
  });

  it('hides secrets that a server echoes, rides out a half-typed file, and asks again for a changed env file', async () => {
    const entry = {
      command: process.execPath,
      args: [script('everything')],
      envFile: '.env',
      env: { A: '${input:a}' },
    };
    const text = JSON.stringify({ inputs: [{ id: 'a', password: true }], servers: { s: entry } });
    const folder = scratch({ 'mcp.json': text, '.env': 'MY_TOKEN=file-secret\nMY_MODE=first' });
    const reload = supervise(folder);
    await reload();
    const env = JSON.parse(await call('get-env'));
    assert.deepEqual([env.A, env.MY_TOKEN, env.MY_MODE], ['[secret-hidden]', '[secret-hidden]', 'first']);

    writeFileSync(path.join(folder, 'mcp.json'), text.slice(0, -5));
    await reload();
    assert.deepEqual(
      supervisor.statuses().map(({ state }) => state.kind),
      ['ready'],
    );

    writeFileSync(path.join(folder, 'mcp.json'), text);
    writeFileSync(path.join(folder, '.env'), 'MY_MODE=second');
    await reload();
    assert.equal(JSON.parse(await call('get-env')).MY_MODE, 'second');
    assert.deepEqual(
      prompts.map((shown) => /MY_MODE=(\w+)/.exec(shown)?.[1]),
      ['first', 'second'],
    );
  });
});
