import assert from 'node:assert/strict';
import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';
import { pipeline } from 'node:stream';
import { calling, closeHosts, digest, scriptedHost } from '../../support/host.ts';
import { until } from '../../support/scratch.ts';

/** An address for `url` that can die and come back. */
async function relayTo(url: string) {
  const sockets: Socket[] = [];
  const server = createServer((socket) => {
    sockets.push(socket);
    pipeline(socket, connect(Number(new URL(url).port), '127.0.0.1'), socket, () => undefined);
  });
  const listen = (port: number) => once(server.listen(port, '127.0.0.1'), 'listening');
  await listen(0);
  const { port } = server.address() as AddressInfo;
  const kill = () => (server.close(), sockets.forEach((socket) => socket.destroy()));
  return { url: `http://127.0.0.1:${port}`, kill, restart: () => listen(port) };
}

describe('an Ollama that is killed in mid-answer and stays down', () => {
  afterEach(closeHosts);

  it('gives a clear error, loses nothing that had finished, and is used again once it is back', async () => {
    const script = ['One.', calling('read_file', { path: 'a.txt' }), { content: 'The file holds ', hang: true }];
    const { ask, chat, another, ollama, settings, streamed } = await scriptedHost([...script, 'Back.', 'Here too.']);
    const relay = await relayTo(ollama.url);
    settings.ollamaUrl = relay.url;
    try {
      await ask('First question');
      const asking = ask('Read a.txt');
      await until(() => streamed().includes('The file'));
      relay.kill();
      const cut = await asking;
      for (const { outcome, problem } of [cut, await ask('Third question')]) {
        assert.equal(outcome, 'failed');
        assert.match(problem!.message, /Ollama/);
        assert.match(problem!.remedy, /ollama serve/);
      }

      const reopened = await another().openChat(chat.id);
      const [first, second] = reopened.transcript.turns.map(digest);
      assert.deepEqual([first.answer, second.states, second.problem?.code], ['One.', cut.states, cut.problem!.code]);
      assert.deepEqual([second.states, second.calls[0].output?.text], [['read_file ok'], 'alpha']);
      assert.equal((await reopened.send({ text: 'Too early' })).outcome, 'failed');

      await relay.restart();
      const resumed = digest(await reopened.send({ text: 'Go on' }));
      assert.deepEqual([resumed.answer, resumed.states], ['Back.', []]);
      assert.match(JSON.stringify(ollama.requests.at(-1).messages), /One\..*alpha.*Go on/);
      assert.equal((await ask('Go on')).answer, 'Here too.');
    } finally {
      relay.kill();
    }
  });
});
