import assert from 'node:assert/strict';
import { existsSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { scratch } from '../../support/scratch.ts';
import { open, refusal } from './support.ts';

const KEY = `-----BEGIN PRIVATE KEY-----\\n${'A'.repeat(64)}`;
const HIDDEN = [
  '.env',
  'app/.env.local',
  'app/.ENV',
  'prod.env',
  'tls/server.pem',
  'id_ed25519',
  '.aws/config',
  '.npmrc',
  'secrets.yaml',
  'out/built.js',
  'app/local.txt',
  'node_modules/a/index.js',
  '.git/config',
];
const GUARDED = {
  '.vscode/mcp.json': 'hunter2',
  'config.json': '{"mcpServers": "hunter2"}',
  'account.json': `"hunter2 ${KEY}"`,
};

function project() {
  return open({
    ...Object.fromEntries(HIDDEN.map((name) => [name, 'password=hunter2\n'])),
    ...GUARDED,
    '.gitignore': '\ufeffout/\r\n',
    'app/.gitignore': '# Mine\r/local.txt',
    'app/main.ts': 'password',
    '.env.example': 'password=',
    'credentials/store.ts': 'password',
  });
}

describe('private files', () => {
  it('ask every time before they are read or searched, in any letter case', async () => {
    const { prepare } = project();
    for (const name of [...HIDDEN, ...Object.keys(GUARDED)]) {
      for (const written of [name, name.toUpperCase(), `/${name}`, `app/../${name}`]) {
        for (const tool of ['read_file', 'search_files']) {
          const call = await prepare(tool, { path: written, query: 'hunter2' });
          assert.deepEqual(Object.keys(call.approval ?? {}), ['reason'], written);
          assert.match((await call.run()).text, /hunter2/);
        }
      }
    }
  });

  it('are read unasked only when the user names that very file', async () => {
    const { prepare, at } = project();
    const asks = async (text: string, file = '.env') =>
      !!(await prepare('read_file', { path: file }, { userTexts: [text] })).approval;
    for (const text of ['read .env', 'What is in `.env`?', 'see @.env.', 'cat ./.env', at('.env')])
      assert.ok(!(await asks(text)), text);
    for (const text of ['process.env', 'read .env.example', 'read app/.env', 'my env file'])
      assert.ok(await asks(text), text);
    assert.ok(await asks('read .env', 'app/.ENV'));
    assert.ok(await asks('look in out/', 'out/built.js'));
  });

  it('include MCP config of any name and dialect, whose edits always ask', async () => {
    const configs = {
      'tools.json': '{"servers": {"s": {"command": "old"}}}',
      'remote.yaml': 'servers:\n  old:\n    url: https://example.com/mcp\n',
      'loose.json': '{"mcp_servers": {"old": {}}}',
      'a.code-workspace': '{"settings": {"mcp": {"servers": {"old": {}}}}}',
      '.vscode/settings.json': '{"mcp.servers": {"old": {}}}',
      '.continue/mcpServers/bare.json': '{"s": {"command": "old"}}',
    };
    const others = {
      'openapi.json': '{"servers": [{"url": "old"}], "command": 1}',
      'deploy.yml': 'servers:\n  web: old\n',
    };
    const { prepare, edit } = open({ ...configs, ...others });
    for (const name of Object.keys({ ...configs, ...others })) {
      const asks = [
        (await prepare('read_file', { path: name })).approval,
        !(await edit(name, 'old', 'new')).approval!.scope,
      ];
      assert.deepEqual(asks.map(Boolean), [name in configs, name in configs], name);
    }
  });

  it("include Pannier's own tokens and approvals, for a chat in the home folder", async () => {
    const { prepare, edit, search, list, at } = open({ 'data/secrets/1.json': '"hunter2"', 'database.txt': 'text' });
    const { PANNIER_HOME = '' } = process.env;
    process.env.PANNIER_HOME = at('data');
    try {
      assert.equal(await list(), 'database.txt');
      assert.match(await search('hunter2'), /^Nothing matches/);
      assert.ok((await prepare('read_file', { path: 'data/secrets/1.json' })).approval);
      assert.equal((await edit('data/trust/1.json', undefined, '{}')).approval!.scope, undefined);
    } finally {
      process.env.PANNIER_HOME = PANNIER_HOME;
    }
  });

  it('do not count as named by an ordinary word', async () => {
    const { prepare } = open({ credentials: 'hunter2' });
    assert.ok(
      (await prepare('read_file', { path: 'credentials' }, { userTexts: ['how do credentials work?'] })).approval,
    );
  });

  it('stay out of listings, suggestions, completions and folder attachments', async () => {
    const { list, read, workspace, link, at, prepare } = project();
    link('app/innocent.txt', at('.env'));
    link('app/elsewhere', at('out'));
    const visible =
      '.env.example .gitignore .vscode/mcp.json account.json app/.gitignore app/main.ts config.json credentials/store.ts tls/';
    assert.equal(await list(), visible.replaceAll(' ', '\n'));
    assert.doesNotMatch(await list('*.js'), /built/);
    assert.doesNotMatch(await refusal(read('built.js'), 'file-not-found'), /out\//);
    assert.deepEqual(await workspace.complete('server.pem'), []);
    for (const folder of ['.', 'app', 'out', '.vscode', '.aws', 'app/elsewhere']) {
      assert.doesNotMatch((await workspace.attach(at(folder))).text!, /hunter2/, folder);
    }
    assert.ok((await prepare('list_files', { path: 'out' })).approval);
    await refusal(prepare('search_files', { query: 'password', path: 'out' }), 'private-folder');
  });

  it('are not reached through a link that the user names', async () => {
    const { prepare, link, at, workspace } = project();
    link('notes.txt', '.env');
    link('AGENTS.md', '.env');
    link('my.env.txt', '.env');
    const call = await prepare('read_file', { path: 'notes.txt' }, { userTexts: ['read notes.txt'] });
    assert.match(call.approval!.reason, /^\.env may hold secrets/);
    await refusal(workspace.attach(at('notes.txt')), 'private-file');
    link('tls/.env', '../.env');
    await refusal(workspace.attach(at('tls/.env')), 'private-file');
    assert.equal(await workspace.instructions(), '');
    assert.match((await workspace.attach(at('.env'))).text!, /hunter2/);
    const open = await Promise.all(
      ['notes.txt', '.env', 'account.json', '../x', 'app/main.ts'].map((name) => workspace.isOpenToModel(at(name))),
    );
    assert.deepEqual(open, [false, false, false, false, true]);
  });

  it('give nothing away through a failed edit', async () => {
    const { edit } = project();
    for (const guess of ['password=h', 'password=x', 'password']) {
      const { approval } = await edit('.env', guess, 'password');
      assert.ok(approval && !approval.scope);
      assert.doesNotMatch(approval.reason, /hunter2/);
    }
  });

  it('become private as soon as they are ignored', async () => {
    const { read, prepare, at } = open({ 'a.txt': 'text' });
    await read('a.txt');
    writeFileSync(at('.gitignore'), 'a.txt');
    assert.ok((await prepare('read_file', { path: 'a.txt' })).approval);
  });

  it("follow the repository's rules above the folder, unless those ignore the folder itself", async () => {
    const top = scratch({
      '.git/info/exclude': 'mine.txt',
      '.gitignore': '/app/x.txt\ncache',
      'app/x.txt': '',
      'app/mine.txt': '',
      'app/y.txt': '',
      'cache/z.txt': '',
    });
    assert.equal(await open({}, { folders: [path.join(top, 'app')] }).list(), 'y.txt');
    assert.equal(await open({}, { folders: [path.join(top, 'cache')] }).list(), 'z.txt');
  });
});

describe('confinement', () => {
  function beside() {
    const top = scratch({
      'root/a.txt': 'inside',
      'root/hosts': 'ours',
      'root-2/b.txt': 'outside',
      'etc/hosts': 'outside',
    });
    const opened = open({}, { folders: [path.join(top, 'root')] });
    opened.link('file', '../root-2/b.txt');
    opened.link('folder', '../root-2');
    opened.link('AGENTS.md', '../root-2/b.txt');
    opened.link('dangling', '../root-2/new.txt');
    opened.link('loop', 'loop');
    return { ...opened, top };
  }

  it('refuses every route out, and hints at other tools', async () => {
    const { top, prepare, workspace } = beside();
    const routes = [
      '../root-2/b.txt',
      '..\\root-2\\b.txt',
      path.join(top, 'root-2/b.txt'),
      path.join(top, 'etc/hosts'),
      '..',
      'file',
      'folder',
      'folder/b.txt',
      'folder/new.txt',
      'Z:\\b.txt',
    ];
    for (const route of routes) {
      for (const tool of ['read_file', 'list_files', 'search_files', 'edit_file']) {
        const args = { path: route, query: 'outside', new_text: 'x' };
        assert.match(await refusal(prepare(tool, args, { userTexts: [route] }), 'outside-workspace'), /another tool/);
      }
      await refusal(workspace.attach(route), 'outside-workspace');
      assert.equal(await workspace.locate(route), undefined);
    }
    await refusal(workspace.undo([{ path: path.join(top, 'root-2/b.txt'), afterSha256: '' }]), 'outside-workspace');
  });

  it('neither lists nor writes through links that lead out', async () => {
    const { top, list, edit, workspace } = beside();
    assert.equal(await list(), 'a.txt\nhosts');
    assert.equal(await workspace.instructions(), '');
    await refusal((await edit('dangling', undefined, 'x')).run(), 'write-failed');
    assert.ok(!existsSync(path.join(top, 'root-2/new.txt')));
  });

  it('works in a folder that was opened through a link', async () => {
    const { link, at } = open({ 'real/a.txt': 'saved' });
    link('alias', 'real');
    const { read, unsaved } = open({}, { folders: [at('alias')] });
    unsaved.set(at('alias/a.txt'), 'typed');
    assert.equal(await read(at('real/a.txt')), 'typed');
  });
});
