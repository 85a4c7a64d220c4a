// A stdio MCP server for tests. It uses no SDK, so it starts quickly and can misbehave.
//
//   --tools FILE    serve this tools/list result (or bare array), read afresh each time; calls echo their arguments
//   --only a,b      serve only these tools
//   --counter FILE  where `count`, and every tool from --tools, appends a line per call
//   --pids FILE     append this process's id on starting
//   --delay MS      wait before answering the handshake
//   --revision R    the protocol revision to claim
//   --fault a,b     exit, silent, deaf (to the end of its input), stubborn (to SIGTERM too), twice, endless, noise, flood,
//                   strict (exits on an unknown method), refuse (the handshake), slow-resources
import { appendFileSync, readFileSync, writeSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';

const names = ['tools', 'only', 'counter', 'pids', 'delay', 'revision', 'fault'];
const { values: flags } = parseArgs({ options: Object.fromEntries(names.map((name) => [name, { type: 'string' }])) });
const faults = new Set(flags.fault?.split(','));

const text = (value) => ({ content: [{ type: 'text', text: String(value) }] });
const send = (message) =>
  process.stdout.write(
    `${faults.has('noise') ? 'a banner\n{"level":30}\nworking... ' : ''}${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`,
  );
const safe = { readOnlyHint: true, openWorldHint: false };

function count(label) {
  if (!flags.counter) return 0;
  appendFileSync(flags.counter, `${label}\n`);
  return readFileSync(flags.counter, 'utf8').split('\n').length - 1;
}

const tools = {
  echo: {
    description: 'Repeats the text.',
    annotations: safe,
    properties: { text: { type: 'string' } },
    run: (args) => text(args.text),
  },
  count: {
    description: 'Adds one to the counter.',
    properties: { label: { type: 'string' } },
    run: ({ label = 'count' }) => text(`The counter is at ${count(label)}.`),
  },
  slow: {
    description: 'Waits for some milliseconds.',
    annotations: safe,
    properties: { ms: { type: 'integer' }, progressEvery: { type: 'integer' } },
    async run({ ms = 60_000, progressEvery }, progressToken) {
      let progress = 0;
      const report = () =>
        send({
          method: 'notifications/progress',
          params: { progressToken, progress: (progress += progressEvery), total: ms },
        });
      const reporting = progressEvery && setInterval(report, progressEvery);
      await sleep(ms);
      clearInterval(reporting);
      return text(`Waited ${ms} ms.`);
    },
  },
  crash: {
    description: 'Crashes the server.',
    run() {
      count('crash');
      writeSync(2, `fatal: crashed on purpose ${process.env.FIXTURE_SECRET ?? ''}\n`);
      process.exit(3);
    },
  },
  big: {
    description: 'Returns a big result.',
    annotations: safe,
    properties: { bytes: { type: 'integer' } },
    run: ({ bytes = 200_000 }) => text(Buffer.alloc(bytes, 'A line of a big result.\n')),
  },
  env: {
    description: 'Reads an environment variable.',
    properties: { name: { type: 'string' } },
    run: ({ name }) => text(process.env[name]),
  },
  raw: {
    description: 'Replies with the given result or error, after the given notification.',
    properties: { result: { type: 'object' }, error: { type: 'object' }, notify: { type: 'string' } },
    run({ result, error, notify }) {
      if (notify) send({ method: notify });
      if (error) throw error;
      return result ?? text('Done.');
    },
  },
};

function listTools() {
  const own = Object.entries(tools).map(([name, { description, annotations, properties = {} }]) => ({
    name,
    description,
    annotations,
    inputSchema: { type: 'object', properties },
  }));
  const given = flags.tools ? JSON.parse(readFileSync(flags.tools, 'utf8')) : own;
  return (given.tools ?? given).filter((tool) => flags.only?.split(',').includes(tool.name) ?? true);
}

const methods = {
  async initialize({ protocolVersion }) {
    await sleep(Number(flags.delay ?? 0));
    if (faults.has('refuse')) throw { code: -32000, message: 'No licence' };
    return {
      protocolVersion: flags.revision ?? protocolVersion,
      capabilities: { tools: { listChanged: true }, ...(faults.has('slow-resources') && { resources: {} }) },
      serverInfo: { name: 'fixture', version: '1' },
    };
  },
  'tools/list': ({ cursor = '0' }) =>
    faults.has('endless')
      ? { tools: [{ name: `tool${cursor}`, inputSchema: {} }], nextCursor: String(Number(cursor) + 1) }
      : { tools: listTools() },
  'tools/call'({ name, arguments: args = {}, _meta }) {
    if (faults.has('flood')) for (let i = 0; i < 200; i++) process.stderr.write('flood\n'.repeat(1000));
    if (Object.hasOwn(tools, name)) return tools[name].run(args, _meta?.progressToken);
    count(`${name} ${JSON.stringify(args)}`);
    return text(`${name} was called with ${JSON.stringify(args)}`);
  },
  'resources/list': () => new Promise(() => {}),
};

async function receive(line) {
  const { id, method, params = {} } = JSON.parse(line);
  if (method === 'notifications/cancelled') process.stderr.write(`cancelled ${params.requestId}\n`);
  if (id === undefined || faults.has('silent')) return;
  try {
    if (!methods[method] && faults.has('strict')) process.exit(1);
    if (!methods[method]) throw { code: -32601, message: 'Method not found' };
    send({ id, result: await methods[method](params) });
    if (faults.has('twice')) send({ id, result: text('The second answer.') });
  } catch ({ code, message, data }) {
    send({ id, error: { code: Number.isInteger(code) ? code : -32603, message, data } });
  }
}

if (flags.pids) appendFileSync(flags.pids, `${process.pid}\n`);
if (faults.has('exit')) tools.crash.run();
const input = createInterface({ input: process.stdin }).on('line', receive);
if (faults.has('stubborn')) process.on('SIGTERM', () => {});
if (faults.has('stubborn') || faults.has('deaf')) {
  process.on('uncaughtException', () => {});
  // Long enough to fail any test, and yet not for ever.
  setTimeout(() => process.exit(), 120_000);
} else {
  input.on('close', () => process.exit());
}
