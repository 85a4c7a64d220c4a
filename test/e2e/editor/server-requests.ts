import assert from 'node:assert/strict';
import path from 'node:path';
import { until } from '../../support/scratch.ts';
import { fixtureEntry } from '../../support/servers/fixture.ts';
import { serveHttp } from '../../support/servers/http.ts';
import { protectedServer } from '../../support/servers/oauth.ts';
import { shows } from '../../support/vscode-ui.ts';
import type { Window } from './window.ts';

const EVERYTHING = path.resolve('node_modules/@modelcontextprotocol/server-everything/dist/index.js');

export function serverRequestTests(w: Window) {
  async function start(name: string, entry: object) {
    w.writeServers({ [name]: entry });
    await w.showServers();
    await w.menu(w.tree(name), 'Start');
    await w.answer(/Start what/, 'Start');
  }

  async function run(name: string, args: object, ...replies: string[]) {
    const before = w.ollama.requests.length;
    const reply = await w.ask(
      `Use the ${name} tool`,
      { calls: [{ name, arguments: args }] },
      ...replies,
      `Done: ${name}`,
    );
    // Until the question has gone out, the last reply is the one before, which has the same buttons.
    await until(() => w.ollama.requests.length > before, 60_000);
    await reply.getByRole('button', { name: 'Allow once' }).click();
    return () => shows(reply, `Done: ${name}`);
  }

  it('asks for an input once, hidden, and keeps it from the model', async () => {
    await start('keyed', {
      ...fixtureEntry({ only: 'env' }),
      env: { KEY: '${input:api-key}', SIZE: '${config:editor.tabSize}' },
    });
    await w.quick.locator('input[type=password]').waitFor();
    await w.type('keyed needs a value', 'hunter2-hunter2');
    await shows(w.tree('keyed'), 'running');
    await w.menu(w.tree('keyed'), 'Restart');
    await (
      await run('env', { name: 'KEY' })
    )();
    assert.doesNotMatch(w.sent(), /hunter2/);
    await (
      await run('env', { name: 'SIZE' })
    )();
    assert.match(w.ollama.requests.at(-1).messages.at(-1).content, /\b4\b/);
  });

  it('signs in through the browser, and out', async () => {
    const { url, grants } = await protectedServer();
    await start('guarded', { url });
    const dialog = await w.answer(/Sign in to the server guarded/, 'Open');
    // code-server opens no loopback address, so this takes the browser's part.
    await fetch(/http\S+code_challenge=\S+/.exec(dialog)![0]);
    await shows(w.tree('guarded'), 'running');
    assert.deepEqual(grants, ['authorization_code']);
    await w.menu(w.tree('guarded'), 'Sign out and forget inputs');
    await shows(w.tree('guarded'), 'stopped');
    await w.menu(w.tree('guarded'), 'Start');
    await w.answer(/Sign in to the server guarded/, 'Cancel');
    await shows(w.tree('guarded'), 'failed');
  });

  describe('server-everything', () => {
    before(async () => {
      await start('everything', { command: process.execPath, args: [EVERYTHING] });
      await shows(w.tree('everything'), 'running');
    });

    it('fills in a form, and refuses a value that does not fit', async () => {
      const done = await run('trigger-elicitation-request', {});
      await w.answer(/The server everything asks/, 'Answer');
      await w.pick('Send');
      await w.type('Your full', 'Ada');
      await w.type('Answer for everything', 'Integer');
      await w.type('favorite integer', '1000');
      await shows(w.quick, 'greater than 100');
      await w.type('greater than 100', '7');
      await w.pick('Send');
      await done();
      assert.match(w.ollama.requests.at(-1).messages.at(-1).content, /Ada[^]*Integer: 7/);
    });

    it('shows an address whole, and opens exactly that one', async () => {
      const opened: unknown[] = [];
      const site = await serveHttp((request, response) => (opened.push(request.url), response.end()));
      const page = '/pay?next=a%26b%3Dc&sum=1%2B1';
      // Still loopback, but by a name that code-server does not take for a port to forward.
      const url = site.url.replace('127.0.0.1', 'site.localhost') + page;
      const done = await run('trigger-url-elicitation', { url });
      assert.ok((await w.answer(/Open this page/, 'Open')).includes(url));
      assert.equal(await until(() => opened[0]), page);
      await w.page.bringToFront();
      await done();
    });

    it('lets a server use the model once the user has read its prompt', async () => {
      const done = await run('trigger-sampling-request', { prompt: 'Why is the sky blue?' }, 'Scattering.');
      assert.match(await w.answer(/ask your model/, 'Allow'), /Why is the sky blue/);
      await done();
      assert.match(w.ollama.requests.at(-1).messages.at(-1).content, /Scattering/);
    });
  });
}
