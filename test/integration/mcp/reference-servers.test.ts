import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { scratch, until } from '../../support/scratch.ts';
import { cleanUp, cleanUpLater, problemOf, supervise } from '../../support/servers/harness.ts';

const scriptOf = (name: string) =>
  fileURLToPath(new URL(`../../../node_modules/@modelcontextprotocol/server-${name}/dist/index.js`, import.meta.url));
const entryOf = (name: string, ...args: string[]) => ({ command: process.execPath, args: [scriptOf(name), ...args] });

async function listen(mode: string, port = '0') {
  const loopback = new URL('../../support/servers/loopback.mjs', import.meta.url).href;
  const child = spawn(process.execPath, ['--import', loopback, scriptOf('everything'), mode], {
    env: { PORT: port },
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const exited = once(child, 'exit');
  const kill = () => (child.kill('SIGKILL'), exited);
  cleanUpLater(kill);
  let output = '';
  child.stdout.on('data', (chunk) => (output += chunk));
  return { port: await until(() => /^port (\d+)/m.exec(output)?.[1]), kill };
}

for (const mode of ['stdio', 'streamableHttp', 'sse']) {
  describe(`server-everything over ${mode}`, () => {
    const root = scratch();
    const asked: any[] = [];
    let answer: (signal: AbortSignal) => any;
    let host: Awaited<ReturnType<typeof supervise>>;
    let remote: Awaited<ReturnType<typeof listen>>;

    before(async () => {
      if (mode !== 'stdio') remote = await listen(mode);
      // With no type, SSE is reached through the fallback.
      const entry =
        mode === 'stdio'
          ? entryOf('everything')
          : { url: `http://127.0.0.1:${remote.port}/${mode === 'sse' ? 'sse' : 'mcp'}` };
      host = await supervise(
        { s: entry },
        {
          roots: () => [root],
          prompts: { elicit: async (request, signal) => (asked.push(request), answer(signal)) },
          sample: async (request) => (asked.push(request), { text: 'A local answer', model: 'local' }),
        },
      );
      await host.supervisor.startAll();
    });
    after(cleanUp);

    it('gives text, structured content, images, links, resources and errors', async () => {
      assert.deepEqual(await host.call('get-sum', { a: 2, b: 3 }), { text: 'The sum of 2 and 3 is 5.' });
      assert.ok('temperature' in JSON.parse((await host.call('get-structured-content', { location: 'Chicago' })).text));
      assert.equal((await host.call('get-tiny-image')).images![0]!.mimeType, 'image/png');
      assert.match((await host.call('get-resource-links', { count: 1 })).text, /Resource ".+" at demo:\/\//);
      assert.match(
        (await host.call('get-resource-reference', { resourceType: 'Text', resourceId: 1 })).text,
        /plaintext resource/,
      );
      assert.equal((await host.call('get-sum', { a: 'x' })).isError, true);
      assert.ok(!(await host.tools()).some(({ name }) => name === 'simulate-research-query'));
    });

    it('reports progress, and can be stopped', async () => {
      const progress: string[] = [];
      await host.call('trigger-long-running-operation', { duration: 0.2, steps: 2 }, { progress });
      assert.equal(progress[0], '50%');
      const stopped = host.call(
        'trigger-long-running-operation',
        { duration: 1 },
        { signal: AbortSignal.timeout(100) },
      );
      await assert.rejects(stopped, { name: 'TimeoutError' });
    });

    it('gives prompts, resources and templates', async () => {
      const { supervisor, status } = host;
      await until(() => status().prompts.length && status().resources.length);
      const { arguments: args } = status().prompts.find(({ name }) => name === 'args-prompt')!;
      assert.deepEqual(
        args.map(({ name, required }) => [name, required]),
        [
          ['city', true],
          ['state', false],
        ],
      );
      assert.match((await supervisor.getPrompt('s', 'args-prompt', { city: 'Oslo' })).text, /weather in Oslo/);
      assert.equal((await problemOf(supervisor.getPrompt('s', 'args-prompt', {}))).code, 'server-refused');
      const embedded = await supervisor.getPrompt('s', 'resource-prompt', { resourceType: 'Text', resourceId: '2' });
      assert.match(embedded.attachments![0]!.text!, /Resource 2/);
      const { uri } = status().resources.find(({ template }) => !template)!;
      assert.match((await supervisor.readResource('s', uri))[0]!.text!, /Everything/);
      const template = status().resources.find((one) => one.template && one.uri.includes('blob'))!;
      assert.match((await supervisor.readResource('s', template.uri.replace(/\{.*\}/, '7')))[0]!.text!, /Resource 7/);
    });

    it('asks through a form, and withdraws it on Stop', async () => {
      answer = () => ({ action: 'accept', content: { name: 'Ada' } });
      assert.match((await host.call('trigger-elicitation-request')).text, /Name: Ada/);
      assert.ok(asked.at(-1).schema.properties.name);

      const stop = new AbortController();
      let question: AbortSignal;
      answer = (signal) => ((question = signal), stop.abort(), new Promise(() => {}));
      await assert.rejects(host.call('trigger-elicitation-request', {}, stop), { name: 'AbortError' });
      await until(() => question.aborted);
    });

    it('asks to open a web page, and nothing but a web page', async () => {
      answer = () => ({ action: 'accept' });
      const url = 'https://example.invalid/consent?a=1';
      assert.equal((await host.call('trigger-url-elicitation', { url })).isError, undefined);
      assert.equal(asked.at(-1).url, url);
      assert.match(
        (await host.call('trigger-url-elicitation', { url, errorPath: true })).text,
        /finish in the browser/,
      );
      const questions = asked.length;
      assert.equal((await host.call('trigger-url-elicitation', { url: 'file:///page' })).isError, true);
      assert.equal(asked.length, questions);
    });

    it('samples, reads the roots and logs', async () => {
      assert.match(
        (await host.call('trigger-sampling-request', { prompt: 'Why?', maxTokens: 9 })).text,
        /A local answer/,
      );
      assert.deepEqual([asked.at(-1).maxTokens, asked.at(-1).messages[0].text.endsWith('Why?')], [9, true]);
      assert.ok((await host.call('get-roots-list')).text.includes(pathToFileURL(root).href));
      await host.call('toggle-simulated-logging');
      await until(() => host.logs.some((line) => /^s: \w+: .*level.message/i.test(line)));
    });

    if (mode === 'stdio') return;
    it('is reconnected to after it restarts', async () => {
      await remote.kill();
      await listen(mode, remote.port);

      assert.equal((await host.call('echo', { message: 'back' })).text, 'Echo: back');
    });
  });
}

describe('the other reference servers', () => {
  afterEach(cleanUp);

  it('filesystem reads a file, and keeps to its own folder when roots are not shared', async () => {
    const folder = scratch({ 'mes notes é.txt': 'Buy oats.' });
    const { call, tools } = await supervise({ s: entryOf('filesystem', folder) });
    assert.deepEqual(await call('read_text_file', { path: path.join(folder, 'mes notes é.txt') }), {
      text: 'Buy oats.',
    });
    assert.equal((await call('list_directory', { path: scratch() })).isError, true);
    assert.equal((await tools()).find(({ name }) => name === 'read_text_file')!.annotations!.readOnlyHint, true);
  });

  it('memory keeps what it is told across a restart', async () => {
    const env = { MEMORY_FILE_PATH: path.join(scratch(), 'memory.jsonl') };
    const { call, supervisor } = await supervise({ s: { ...entryOf('memory'), env } });
    await call('create_entities', { entities: [{ name: 'Oats', entityType: 'food', observations: ['cheap'] }] });
    await supervisor.restart('s');
    assert.deepEqual(JSON.parse((await call('read_graph')).text).entities[0].observations, ['cheap']);
  });
});
