import assert from 'node:assert/strict';
import { resolveName } from '../../../src/core/tools/calls/names.ts';

const tool = (server, originalName) => ({ name: `${server}__${originalName}`, originalName, server });
const files = [tool('fs', 'read_file'), tool('fs', 'lock_file'), tool('notion', 'API-get-user')];
const two = [...files, tool('git-hub', 'read_file')];
const resolve = (written, tools = files, offered = []) => resolveName(written, tools, new Set(offered));

describe('resolving a name', () => {
  it('takes another spelling or namespace', () => {
    const spellings = ['read_file', 'ReadFile', 'repo_browser.read_file', 'fs.read-file', 'mcp__fs__read_file'];
    for (const written of [...spellings, 'functions.fs_read_file', 'read_file<|channel|>commentary']) {
      assert.deepEqual(resolve(written), { name: 'fs__read_file' }, written);
    }
    assert.deepEqual(resolve('api_get_user'), { name: 'notion__API-get-user' });
  });

  it('gives the choices when two servers match', () => {
    assert.deepEqual(resolve('read_file', two), { choices: ['fs__read_file', 'git-hub__read_file'] });
  });

  it('prefers the server that was named, then the tool that was offered', () => {
    assert.deepEqual(resolve('git_hub.read_file', two, ['fs__read_file']), { name: 'git-hub__read_file' });
    assert.deepEqual(resolve('read_file', two, ['fs__read_file']), { name: 'fs__read_file' });
  });

  it('never sends a call for one server to another', () => {
    assert.deepEqual(resolve('notion.read_file'), { choices: ['fs__read_file'] });
  });

  it('only suggests a name that is close', () => {
    assert.ok(resolve('fs__unlock_file').choices.includes('fs__lock_file'));
    assert.deepEqual(resolve('read_files'), { choices: ['fs__read_file'] });
    for (const written of ['delete_thread', '', '__proto__', '.'.repeat(100_000)]) {
      assert.deepEqual(resolve(written), { choices: [] });
    }
  });
});
