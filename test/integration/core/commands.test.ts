import assert from 'node:assert/strict';
import { submit } from '../../../src/core/commands.ts';
import { closeHosts, scriptedHost } from '../../support/host.ts';
import { cleanUp, problemOf } from '../../support/servers/harness.ts';
import { serveHttp } from '../../support/servers/http.ts';

describe('/readfile and /fetch', () => {
  afterEach(closeHosts);
  afterEach(cleanUp);

  for (const unattended of [false, true]) {
    it(`give advice that a person can follow, ${unattended ? 'also through a bot' : 'when typed'}`, async () => {
      const { host, chat, ollama } = await scriptedHost([], { files: { 'notes.txt': 'Tulips.' } });
      for (const [target, remedy] of [
        ['nowhere-at-all.doc', 'Check the path, or search for the file.'],
        ['note.txt', 'Did you mean notes.txt?'],
        ['../elsewhere.txt', 'Use a path inside the workspace.'],
        ['http://127.0.0.1/page', 'Use /fetch for it.'],
      ]) {
        assert.equal(
          (await problemOf(submit(host, chat, { text: `/readfile ${target}` }, { unattended }))).remedy,
          remedy,
        );
      }
      assert.deepEqual([ollama.requests, chat.transcript.turns], [[], []]);
    });
  }

  it('tell a bot where a page has moved, and suggest no flag for what none allows', async () => {
    const other = await serveHttp((_request, response) => response.end('Moved here.'));
    const moved = await serveHttp((_request, response) => response.writeHead(302, { location: other.url }).end());
    const { host, chat } = await scriptedHost([], { files: { '.env': 'KEY=1' }, options: { allowPrivateHosts: true } });
    const remedyFor = async (text: string, decision: 'once' | 'deny') =>
      (await problemOf(submit(host, chat, { text }, { unattended: true, approve: async () => decision }))).remedy;
    assert.equal(await remedyFor(`/fetch ${moved.url}`, 'once'), `Use /fetch ${other.url}/ to read it.`);
    assert.match(await remedyFor(`/fetch ${moved.url}`, 'deny'), /^Allow fetch_url/);
    assert.match(await remedyFor('/readfile .env', 'deny'), /^Only a person/);
    assert.equal(await remedyFor('/readfile a.txt:99', 'once'), 'Check the path.');
  });
});
