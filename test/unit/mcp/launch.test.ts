import assert from 'node:assert/strict';
import { chmodSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { build } from 'esbuild';
import { resolveCommand } from '../../../src/core/mcp/command.ts';
import { Deadlines, TimedOut } from '../../../src/core/mcp/deadlines.ts';
import { scratch } from '../../support/scratch.ts';

const entry = (command: string, cwd: string, env = {}) => ({ type: 'stdio' as const, command, args: [], cwd, env });

function folderWith(...names: string[]): string {
  const folder = scratch(Object.fromEntries(names.map((name) => [name, ''])));
  for (const name of names) chmodSync(path.join(folder, name), 0o755);
  return folder;
}

describe('finding a command', () => {
  it("follows Windows's rules, but passes over the working folder", async () => {
    const [bin, cwd] = [folderWith('npx', 'npx.cmd'), folderWith('npx.cmd')];
    const { file, env } = await resolveCommand(
      entry('npx', cwd, { temp: null }),
      { Path: `"${bin}"`, Temp: 't' },
      'win32',
    );
    assert.deepEqual([file, env.PATH, env.TEMP], [path.join(bin, 'npx.cmd'), bin, undefined]);
  });

  it("looks on the entry's PATH first, and on the inherited one after", async () => {
    const [own, inherited] = [folderWith('tool'), folderWith('tool')];
    const { file, env } = await resolveCommand(entry('tool', own, { PATH: '.' }), { PATH: inherited }, 'linux');
    assert.deepEqual([file, env.PATH], [path.join(own, 'tool'), [own, inherited].join(path.delimiter)]);
  });

  it("runs VS Code's own executable as Node", async () => {
    process.versions.electron = '1';
    const resolved = resolveCommand(entry(process.execPath, scratch()), {});
    const { env } = await resolved.finally(() => delete process.versions.electron);
    assert.equal(env.ELECTRON_RUN_AS_NODE, '1');
  });
});

describe('deadlines', () => {
  it('stand still while the user is asked, and run again afterwards', async () => {
    const deadlines = new Deadlines(20);
    let answered = false;
    const request = deadlines.run(async (signal) => {
      answered = await deadlines.whileAsking(() => sleep(60, true), signal);
      await new Promise(() => {});
    });
    await assert.rejects(request, TimedOut);
    assert.ok(answered);
  });
});

describe("the supervisor's imports", () => {
  it('reach no SDK, HTTP or process library until a server starts', async () => {
    const start = 'src/core/mcp/supervisor.ts';
    const { metafile } = await build({
      entryPoints: [start],
      bundle: true,
      write: false,
      metafile: true,
      platform: 'node',
      format: 'esm',
      packages: 'external',
    });
    const reached = new Set([start]);
    for (const file of reached) {
      for (const { path, kind } of metafile.inputs[file]?.imports ?? [])
        if (kind === 'import-statement') reached.add(path);
    }
    assert.ok(reached.has('src/core/mcp/server.ts'));
    assert.deepEqual(
      [...reached].filter((name) => /^(@modelcontextprotocol|undici|ws$|cross-spawn|zod)/.test(name)),
      [],
    );
  });
});
