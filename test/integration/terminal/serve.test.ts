import assert from 'node:assert/strict';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { ElicitRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { until } from '../../support/scratch.ts';
import { assertGone, call, CLI, cleanUp, EVERYTHING, later, SAMPLE, servers, setUp, STUBBORN } from './pannier.ts';

const TOKEN = 'tok-1234567890';
const MODELS = {
  models: [{ name: 'scripted:latest' }, { name: 'private:latest' }, { name: 'big:cloud', remote: true }],
};
const HIVE = {
  'hive.json': JSON.stringify({
    defaultModel: 'maths',
    models: [
      {
        name: 'doer',
        model: 'scripted',
        mcps: [
          { name: 'stubborn', ...STUBBORN, args: [...STUBBORN.args, '--token', TOKEN], env: { API_TOKEN: TOKEN } },
        ],
      },
      { name: 'maths', model: 'scripted', temperature: 0.1, maxTokens: 99, mcps: [{ name: 'sample', ...SAMPLE }] },
    ],
  }),
};

async function connect(
  { cwd, env }: { cwd: string; env: Record<string, string> },
  args: string[] = [],
  answer?: (message: string, form: any) => any,
) {
  const client = new Client({ name: 'test', version: '1' }, { capabilities: answer ? { elicitation: {} } : {} });
  if (answer)
    client.setRequestHandler(ElicitRequestSchema, ({ params }) =>
      answer(params.message, (params as any).requestedSchema),
    );
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [CLI, 'serve', ...args], cwd, env, stderr: 'ignore' }),
  );
  later(() => client.close());
  async function use(name: string, args = {}, options = {}): Promise<any> {
    const result: any = await client.callTool({ name, arguments: args }, undefined, options);
    assert.deepEqual(JSON.parse(result.content[0].text), result.structuredContent);
    assert.equal(result.isError, 'error' in result.structuredContent);
    assert.ok(!result.content[0].text.includes(TOKEN));
    return result.structuredContent;
  }
  const read = async (uri: string) => JSON.parse(((await client.readResource({ uri })).contents[0] as any).text);
  return { client, use, read };
}

const names = (list: { name: string }[]) => list.map(({ name }) => name);

describe('pannier serve', () => {
  afterEach(cleanUp);

  it('describes the profiles, and runs each with its own servers only', async () => {
    const place = await setUp(HIVE, [call('multiply_numbers', { a: 6, b: 7 }), 'It is 42.', 'ready'], MODELS);
    place.env.MCP_CONFIG_PATH = 'hive.json';
    const { client, use, read } = await connect(place);
    assert.equal((await client.listTools()).tools.length, 11);
    assert.deepEqual(names((await use('list_models')).models), ['doer', 'maths']);
    assert.deepEqual(names((await read('model://list')).models), ['doer', 'maths']);
    assert.equal((await read('model://default')).name, 'maths');
    assert.deepEqual((await read('model://doer')).servers, ['stubborn']);
    assert.equal((await use('get_model_info', { model: 'doer' })).temperature, 0.7);
    assert.deepEqual(await read('config://summary'), await use('get_config_summary'));
    assert.match((await read('config://environment')).MCP_CONFIG_PATH, /hive\.json$/);
    await until(async () => (await use('get_loading_status')).models.some((model: any) => model.preload === 'loaded'));

    const progress: string[] = [];
    const result = await use(
      'query_model',
      { prompt: 'Multiply 6 by 7 and act' },
      { onprogress: (update: any) => progress.push(update.message) },
    );
    assert.deepEqual([result.response, result.model, result.toolCalls[0].outcome], ['It is 42.', 'maths', 'ok']);
    assert.ok(result.responseTimeMs > 0 && progress.some((message) => /Reading/.test(message)));
    const [{ options, ...request }] = place.ollama.requests;
    assert.deepEqual([options.temperature, options.num_predict], [0.1, 99]);
    assert.doesNotMatch(JSON.stringify(request), /Acts on a thing|stubborn/);
    assert.deepEqual((await use('list_sessions')).sessions, []);

    const tested = await use('test_model', { model: 'doer' });
    assert.deepEqual([tested.ok, tested.servers], [true, [{ name: 'stubborn', state: 'ready', tools: 1 }]]);

    for (const [name, args, code] of [
      ['query_model', { prompt: 'Hello', model: 'private' }, 'model-not-served'],
      ['query_model', { prompt: 5 }, 'invalid-arguments'],
      ['query_model', { prompt: 'Hello', session_id: 'x' }, 'invalid-arguments'],
      ['get_session', { sessionId: '../x' }, 'session-not-found'],
      ['no_such_tool', {}, 'unknown-tool'],
    ] as const) {
      const { error } = await use(name, args);
      assert.deepEqual([error.code, Object.keys(error)], [code, ['code', 'message', 'remedy']]);
    }
    await assert.rejects(read('model://private'), { code: -32002 });
    await client.close();
    await assertGone(place.read('pid'));
  });

  it("keeps sessions over a restart, apart from the workspace's chats", async () => {
    const place = await setUp({}, ['A chat.', 'Noted.', 'Teal.', 'Other.', 'Still here.'], MODELS);
    await place.run('-p', 'My own question');
    const before = await connect(place, ['--root', '.']);
    assert.deepEqual(names((await before.use('list_models')).models).sort(), ['private:latest', 'scripted:latest']);
    const { sessionId } = await before.use('create_session', { modelName: 'private', title: 'Colours' });
    await before.use('query_model', { prompt: 'I like teal', sessionId });
    await before.client.close();

    const { use } = await connect(place);
    assert.equal((await use('query_model', { prompt: 'Which colour?', sessionId })).model, 'private:latest');
    assert.match(place.sent(), /I like teal.*Noted.*Which colour/);
    const session = await use('get_session', { sessionId });
    assert.deepEqual(
      [session.title, ...session.messages.map((message: any) => message.content)],
      ['Colours', 'I like teal', 'Noted.', 'Which colour?', 'Teal.'],
    );
    const other = await use('query_model', { prompt: 'Another', createSession: true });
    assert.deepEqual(await use('delete_session', { sessionId }), { deleted: 1 });
    assert.deepEqual(
      (await use('list_sessions')).sessions.map((one: any) => one.sessionId),
      [other.sessionId],
    );
    assert.deepEqual(await use('clear_sessions'), { deleted: 1 });
    await place.run('--continue', '-p', 'And now?');
    assert.match(place.sent(), /My own question/);
  });

  it('puts a call to the client, refuses when it cannot ask, and takes --allow', async () => {
    const place = await setUp(HIVE, ({ messages }) =>
      messages.at(-1).role === 'user' ? call('act', { what: 'the thing' }) : 'Done.',
    );
    const outcome = async ({ use }: any) =>
      (await use('query_model', { model: 'doer', prompt: 'Use act' })).toolCalls[0].outcome;
    const config = ['--config', 'hive.json'];
    const asked: string[] = [];
    const asking = await connect(place, config, (message) =>
      asked.push(message) === 1 ? { action: 'decline' } : { action: 'accept', content: {} },
    );
    assert.deepEqual(
      [await outcome(await connect(place, config)), await outcome(asking), place.has('acted')],
      ['denied', 'denied', false],
    );
    assert.match(asked[0]!, /"what": "the thing"/);
    assert.deepEqual(
      [await outcome(asking), await outcome(await connect(place, [...config, '--allow', 'act']))],
      ['ok', 'ok'],
    );
  });

  it('answers 20 queries at once, each with its own answer, and those of one session in order', async () => {
    const place = await setUp({}, ({ messages }) => ({
      content: ['Echo ', /number \d+/.exec(messages.at(-1).content)![0]],
      delayMs: 5,
    }));
    const { use } = await connect(place);
    const { sessionId } = await use('create_session', { modelName: 'scripted', title: 'Shared' });
    const prompts = Array.from({ length: 20 }, (_, index) => `number ${index}`);
    const results = await Promise.all(
      prompts.map((prompt, index) => use('query_model', { prompt, ...(index % 2 && { sessionId }) })),
    );
    assert.deepEqual(
      results.map(({ response }) => response),
      prompts.map((prompt) => `Echo ${prompt}`),
    );
    const contents = (await use('get_session', { sessionId })).messages.map((message: any) => message.content);
    assert.deepEqual(
      contents,
      prompts.filter((_, index) => index % 2).flatMap((prompt) => [prompt, `Echo ${prompt}`]),
    );
  });

  it('cancels a query, and does not delete its session meanwhile', async () => {
    const place = await setUp({}, [{ content: 'Once upon', hang: true }, 'Next.']);
    const { use } = await connect(place);
    const { sessionId } = await use('create_session', { modelName: 'scripted', title: 'Long' });
    const cancel = new AbortController();
    const query = use('query_model', { prompt: 'Tell a story', sessionId }, { signal: cancel.signal });
    await until(() => place.ollama.requests.length);
    assert.equal((await use('clear_sessions')).error.code, 'session-busy');
    assert.equal((await use('get_session', { sessionId })).messages.at(-1).outcome, 'running');
    cancel.abort();
    await assert.rejects(query);
    assert.equal((await use('query_model', { prompt: 'Never mind', sessionId })).response, 'Next.');
  });

  it('keeps no session for a first query that fails or is cancelled', async () => {
    const place = await setUp({}, [{ status: 500, error: 'the runner died' }, { hang: true }]);
    const { use } = await connect(place, ['--root', '.']);
    const sessions = async () => (await use('list_sessions')).sessions;
    for (const prompt of ['Anything', '/readfile nowhere.txt']) {
      assert.ok((await use('query_model', { prompt, createSession: true })).error);
      assert.deepEqual(await sessions(), []);
    }
    const cancel = new AbortController();
    const query = use('query_model', { prompt: 'Tell a story', createSession: true }, { signal: cancel.signal });
    await until(() => place.ollama.open);
    assert.equal((await sessions()).length, 1);
    cancel.abort();
    await assert.rejects(query);
    await until(async () => (await sessions()).length === 0);
    assert.equal((await use('query_model', { prompt: 'Hello', sessionId: 'gone' })).error.code, 'session-not-found');
  });

  it("keeps a session's model when two servers write to it, and it goes on as a copy", async () => {
    let release = () => {};
    const held = {
      respond: (response: any) => (release = () => response.end('{"done":true,"message":{"content":"Late."}}\n')),
    };
    const place = await setUp({}, [held, 'Early.', 'Next.'], MODELS);
    const [one, two] = await Promise.all([connect(place), connect(place)]);
    const { sessionId } = await one.use('create_session', { modelName: 'Private', title: 'Shared' });
    const late = one.use('query_model', { prompt: 'First', sessionId });
    await until(() => place.ollama.open);
    await two.use('query_model', { prompt: 'Second', sessionId });
    release();
    const copy = (await late).sessionId;
    assert.notEqual(copy, sessionId);
    assert.equal((await two.use('get_session', { sessionId: copy })).modelName, 'private:latest');
  });

  it("passes on a server's form, page and sampling request, and samples a served model only", async () => {
    const models = ['scripted', 'second'].map((model) => ({ name: `my-${model}`, model }));
    const config = { mcpServers: { shared: EVERYTHING }, models: models.toReversed() };
    const url = 'http://127.0.0.1/consent?a=1';
    const sampling = (prompt: string) => call('trigger-sampling-request', { prompt });
    const script = [
      call('trigger-elicitation-request'),
      call('trigger-url-elicitation', { url }),
      sampling('Name a fish'),
      sampling('Name a bird'),
      'A wren.',
      'Done.',
    ];
    const installed = [{ name: 'private:latest', size: 1.2e9 }, { name: 'scripted:latest' }, { name: 'second:latest' }];
    const place = await setUp({ 'my.json': JSON.stringify(config) }, script, { models: installed });
    const asked: string[] = [];
    const allowed = 'trigger-elicitation-request,trigger-url-elicitation,trigger-sampling-request';
    const { use } = await connect(place, ['--config', 'my.json', '--allow', allowed], (message, form) => {
      asked.push(message);
      return /fish/.test(message)
        ? { action: 'decline' }
        : { action: 'accept', content: form.properties.name ? { name: 'Ada' } : {} };
    });
    assert.equal((await use('query_model', { prompt: 'Use shared' })).response, 'Done.');
    assert.deepEqual(
      asked.map((message) => /^The server shared (\w+)/.exec(message)?.[1]),
      ['asks', 'asks', 'wants', 'wants'],
    );
    assert.ok(asked[1]!.endsWith(`Open ${url}`));
    assert.match(place.sent(), /Name: Ada.*did not allow.*A wren/);
    assert.match(place.sent(-2), /Name a bird/);
    assert.deepEqual(
      place.ollama.requests.map(({ model }) => model),
      Array(6).fill('second:latest'),
    );
  });

  it("samples the model of the server's own profile", async () => {
    const models = [
      { name: 'first', model: 'private' },
      { name: 'own', model: 'scripted', mcps: [{ name: 'all', ...EVERYTHING }] },
    ];
    const script = [call('trigger-sampling-request', { prompt: 'Name a bird' }), 'A wren.', 'Done.'];
    const place = await setUp({ 'my.json': JSON.stringify({ models }) }, script, MODELS);
    const { use } = await connect(place, ['--config', 'my.json', '--yes']);
    await use('query_model', { model: 'own', prompt: 'Use trigger-sampling-request' });
    assert.deepEqual(
      place.ollama.requests.map(({ model }) => model),
      Array(3).fill('scripted:latest'),
    );
  });

  it('sends nothing to a cloud model until the client agrees, whatever the flags, and asks only once', async () => {
    const files = { 'my.json': JSON.stringify({ models: [{ name: 'far', model: 'big:cloud' }] }) };
    const place = await setUp(files, () => 'From afar.', MODELS);
    const flags = ['--config', 'my.json', '--yes', '--trust'];
    const ask = ({ use }: any) => use('query_model', { prompt: 'A secret' });
    const asked: string[] = [];
    const asking = await connect(place, flags, (message) => ({
      action: asked.push(message) === 1 ? 'decline' : 'accept',
      content: {},
    }));
    for (const client of [await connect(place, flags), asking])
      assert.equal((await ask(client)).error.code, 'cloud-refused');
    assert.deepEqual([place.ollama.requests, place.ollama.warmups], [[], []]);
    assert.deepEqual([(await ask(asking)).response, (await ask(asking)).response], ['From afar.', 'From afar.']);
    assert.equal(asked.length, 2);
    assert.match(asked[0]!, /big:cloud runs on Ollama's servers/);
  });

  it('asks Ollama about each of many models only a few times', async () => {
    const models = Array.from({ length: 30 }, (_, index) => ({ name: `model${index}:latest` }));
    const place = await setUp({}, [], { models });
    const { use } = await connect(place, ['--no-preload']);
    assert.equal((await use('list_models')).models.length, 30);
    assert.ok(place.ollama.headers.length < 5 * 30, `${place.ollama.headers.length} requests`);
  });

  it('needs trust for a .env, and does not fall back to the installed models', async () => {
    const place = await setUp({
      ...HIVE,
      '.env': '\ufeffMCP_CONFIG_PATH=hive.json\r\nDEBUG=true\r\n',
      'broken.json': '{"models": [',
    });
    const list = async (...how: [string[]?, any?]) => (await connect(place, ...how)).use('list_models');
    const [untrusted, trusted, broken] = await Promise.all([
      list(),
      list(['--trust']),
      list(['--config', 'broken.json']),
    ]);
    assert.equal(untrusted.error.code, 'config-untrusted');
    assert.deepEqual(names(trusted.models), ['doer', 'maths']);
    assert.match(broken.error.file, /broken\.json$/);
    assert.deepEqual(names((await list([], () => ({ action: 'accept', content: {} }))).models), ['doer', 'maths']);
    assert.ok(!place.has('pid'));
  });

  it('ends in mid-query when its client goes away, and leaves no server running', async () => {
    const place = await setUp({ ...HIVE, '.env/pyvenv.cfg': '' }, [{ hang: true }]);
    const serving = place.start('serve', '--config', 'hive.json');
    const params = { name: 'query_model', arguments: { model: 'doer', prompt: 'Use act' } };
    serving.child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params })}\n`);
    await until(() => place.ollama.open);
    serving.child.stdin.end();
    assert.deepEqual([(await serving.ended).code, serving.stderr], [0, '']);
    await assertGone(place.read('pid'));
  });

  it('ends with its stdin or at SIGTERM, and is never a server of Pannier', async () => {
    const { run, start } = await setUp({
      'mcp.json': servers({ self: { command: process.execPath, args: [CLI, 'serve'] } }),
    });
    const [ended, listed] = await Promise.all([run('serve'), run('servers', '--trust')]);
    assert.deepEqual([ended.code, ended.stdout], [0, '']);
    assert.match(listed.stdout, /does not connect to its own server/);
    const serving = start('serve');
    serving.child.stdin.write('not JSON\n{"jsonrpc":"2.0","id":1,"method":"ping"}\n');
    await until(() => serving.stdout);
    serving.child.kill('SIGTERM');
    // Windows has no signals, and ends the process outright.
    assert.equal((await serving.ended).code, process.platform === 'win32' ? null : 143);
  });
});
