import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { allow, calling, closeHosts, scriptedHost } from '../../support/host.ts';
import { scratch } from '../../support/scratch.ts';
import { fixtureEntry, linesOf } from '../../support/servers/fixture.ts';
import { cleanUp } from '../../support/servers/harness.ts';
import { serveHttp, sessionServer } from '../../support/servers/http.ts';

function serverWith(schemas: Record<string, object>) {
  const tools = Object.entries(schemas).map(([name, schema]) => ({ name, inputSchema: { type: 'object', ...schema } }));
  return { s: fixtureEntry({ tools: path.join(scratch({ t: JSON.stringify(tools) }), 't') }) };
}

const shownParameters = (request: any, name: string) =>
  request.tools.find((tool: any) => tool.function.name === name).function.parameters.properties;

describe('odd calls and schemas, through the whole loop', () => {
  afterEach(closeHosts);
  afterEach(cleanUp);

  it('asks before a call that was recovered from text or thinking', async () => {
    const counter = path.join(scratch(), 'count');
    const json = '{"name":"count","arguments":{"label":"x"}}';
    const script = [json, 'No.', { thinking: `<tool_call>${json}</tool_call>` }, 'No.', json, 'Done.'];
    const { ask } = await scriptedHost(script, { servers: { s: fixtureEntry({ counter }) } });
    for (let turn = 0; turn < 2; turn++) assert.deepEqual((await ask('Use count')).states, ['count denied']);
    assert.deepEqual(linesOf(counter), []);
    assert.deepEqual((await ask('Use count', allow)).states, ['count ok']);
  });

  it("guesses no tool from the raw text in Ollama's parse error", async () => {
    for (const raw of ['pwd', '{"path":"a.txt"}]']) {
      const error = `error parsing tool call: raw='${raw}', err=invalid character`;
      const { ask } = await scriptedHost([{ status: 500, error }, { error }, '{"answer":"Fine."}']);
      const turn = await ask('Read the file');
      assert.deepEqual([turn.states, turn.answer], [[], 'Fine.']);
    }
  });

  it('teaches no second call format to a model that has its own', async () => {
    const { ask, ollama } = await scriptedHost(['Fine.']);
    await ask('Read the file');
    const [{ tools, messages, format }] = ollama.requests;
    assert.ok(tools.length > 0 && !format);
    assert.doesNotMatch(JSON.stringify(messages), /read_file|tool_call|BEGIN_ARG/);
  });

  it('runs a tool with a union type, and the one beside it', async () => {
    const servers = serverWith({
      union: { properties: { id: { type: ['string', 'integer'] } } },
      plain: { properties: { id: { type: 'string' } } },
    });
    const script = [
      calling('union', { id: 7 }),
      calling('union', { id: '007' }),
      calling('plain', { id: 'x' }),
      'Done.',
    ];
    const { ask, ollama } = await scriptedHost(script, { servers });
    assert.deepEqual(
      (await ask('Use union and plain', allow)).calls.map(({ output }) => output?.text),
      ['union was called with {"id":7}', 'union was called with {"id":"007"}', 'plain was called with {"id":"x"}'],
    );
    assert.equal(shownParameters(ollama.requests[0], 'union').id.type, 'string');
  });

  it('shows constraints and a recursive type, and checks against the original', async () => {
    const F = { type: 'object', properties: { leaf: { type: 'boolean' }, next: { $ref: '#/$defs/F' } } };
    const properties = { f: { $ref: '#/$defs/F' }, n: { type: 'integer', maximum: 5, default: 2 } };
    const deep = (leaf: unknown) => ({ f: { next: { next: { next: { leaf } } } } });
    const script = [calling('tree', { n: 6 }), calling('tree', deep(true)), calling('tree', deep('maybe')), 'Done.'];
    const { ask, ollama } = await scriptedHost(script, { servers: serverWith({ tree: { properties, $defs: { F } } }) });
    assert.deepEqual((await ask('Use tree', allow)).states, ['tree invalid', 'tree ok', 'tree invalid']);
    const { f, n } = shownParameters(ollama.requests[0], 'tree');
    assert.deepEqual([n.description, f.properties.leaf.type], ['max 5, default 2', 'boolean']);
    assert.ok(JSON.stringify(f).length < 300);
  });

  it('gives an optional parameter a type, and says to pull again when the template still fails', async () => {
    const servers = serverWith({ note: { properties: { tag: { anyOf: [{ type: 'string' }, { type: 'null' }] } } } });
    const error = 'template: :108:130: executing "" at <index $prop.Type 0>: slice index out of range';
    const { ask, ollama } = await scriptedHost(() => ({ status: 500, error }), { servers });
    assert.match((await ask('Use note')).problem!.remedy, /pull/i);
    assert.equal(shownParameters(ollama.requests[0], 'note').tag.type, 'string');
  });

  it('calls a remote server that is listed under "servers"', async () => {
    const { url } = await serveHttp(sessionServer().handle);
    const { ask, config } = await scriptedHost([calling('run'), 'Done.']);
    writeFileSync(config, JSON.stringify({ servers: { s: { url: `${url}/mcp` } } }));
    assert.deepEqual((await ask('Use run', allow)).states, ['run ok']);
  });
});
