import assert from 'node:assert/strict';
import fc from 'fast-check';
import { ToolSelector } from '../../../src/core/tools/selection/selector.ts';
import { offered, signal, tool, TOOLS } from './tools.ts';

describe('ToolSelector', () => {
  const selector = new ToolSelector(TOOLS);
  const assertOffers = async (text: string, ...names: string[]) => {
    const offer = await offered(selector, text);
    for (const name of names) assert.ok(offer.includes(name), `${name} is not among ${offer}`);
  };

  for (const [text, first] of [
    ['Make me a folder for invoices', 'createDirectory'],
    ['Will I need an umbrella?', 'get_forecast'],
    ['Raise a ticket in acme/shop', 'create_issue'],
    ['Land the PR', 'merge_pull_request'],
    ['https://example.com/a?b=c', 'navigate'],
    ['Create a file hello.txt containing hi', 'write_file'],
    ['a screenshto please', 'screenshot'],
    ['Crea una carpeta', 'createDirectory'],
    ['Какая завтра погода?', 'get_forecast'],
    ['给网页截图', 'screenshot'],
    ['还有余票吗', 'chaxun'],
    ['Are there seats on the train?', 'chaxun'],
  ] as const) {
    it(`puts ${first} first for "${text}"`, async () => assert.equal((await offered(selector, text))[0], first));
  }

  it('offers nothing for a greeting, even with one tool or after a call', async () => {
    const weather = new ToolSelector([tool('sky', 'get_weather', 'Say hello to the weather.')]);
    assert.deepEqual(await offered(weather, 'hello'), []);
    assert.deepEqual(await offered(selector, 'Thanks!', { lastUsed: ['click'] }), []);
  });

  it('adds one reader to the built-in tools for a workspace file', async () => {
    const offer = await offered(selector, "Read the file notes.txt and summarize what it's about");
    assert.deepEqual(offer, ['read_text_file']);
  });

  it('still offers what else is asked about a workspace file', async () => {
    await assertOffers('Read notes.txt and save a summary to out.md', 'write_file');
    await assertOffers('How big is video.mp4?', 'file_info');
  });

  it('prefers the server whose data a message points at, and a reader for a question', async () => {
    const stores = new ToolSelector([
      ...TOOLS,
      tool('shop', 'create_table', 'Create a table in the database.'),
      tool('shop', 'list_tables', 'List the tables of the database.'),
      tool('shop', 'run_query', 'Run a query on the database.'),
    ]);
    const select = (text: string) => stores.select({ text, earlierTexts: [], lastUsed: [] }, signal);
    const asked = await select('What is in the orders table?');
    assert.deepEqual([asked.pointsAtServer, asked.candidates[0].originalName], [true, 'list_tables']);
    assert.ok(!(await select('What does the table tennis score mean?')).pointsAtServer);
    assert.ok(!(await select('Write a typical config.json')).pointsAtServer);
  });

  it('offers a tool for each clause', async () => {
    const text = 'Check the weather in Oslo, then merge PR 4 and take a screenshot';
    await assertOffers(text, 'get_forecast', 'merge_pull_request', 'screenshot');
  });

  it('offers the tool that gives out a needed identifier', async () => {
    await assertOffers('Click Buy', 'click', 'snapshot');
    await assertOffers('Post a message saying hi', 'post_message', 'list_channels');
    await assertOffers('Query the documentation', 'query-docs', 'pick-library');
  });

  it('keeps the last tools for "do that again"', async () => {
    assert.equal((await offered(selector, 'do that again', { lastUsed: ['move_file', 'gone'] }))[0], 'move_file');
  });

  it('reads a vague answer with the message before it', async () => {
    const offer = await offered(selector, 'yes please', { earlierTexts: ['Can you merge PR 5?', 'thanks'] });
    assert.equal(offer[0], 'merge_pull_request');
  });

  it('always offers a named tool or server', async () => {
    await assertOffers('What is the weather forecast? Use CREATEDIRECTORY.', 'createDirectory');
    await assertOffers('What is the weather forecast? Use the snapshot tool.', 'snapshot');
    await assertOffers('Ask rail for the weather forecast', 'chaxun');
  });

  it('offers a deprecated tool only by name', async () => {
    assert.ok(!(await offered(selector, 'read the old file /tmp/a.txt')).includes('old_read_file'));
    await assertOffers('call old_read_file', 'old_read_file');
    await assertOffers('Which packages are deprecated?', 'list_deprecated');
  });

  it('offers an alias once', async () => {
    const aliases = ['get_weather', 'fetch_weather'].map((name) => tool('sky', name, 'Get the weather.'));
    assert.equal((await offered(new ToolSelector(aliases), 'get the weather')).length, 1);
  });

  it('offers both of two like servers, unless the message picks one', async () => {
    const twins = ['blue', 'amber'].map((server) => {
      const one = tool(server, 'run_query', 'Run a SQL query.');
      return { ...one, definition: { ...one.definition, name: `${server}__run_query` } };
    });
    const both = new ToolSelector([...twins, ...TOOLS]);
    assert.deepEqual((await offered(both, 'run a SQL query')).slice(0, 2), ['blue__run_query', 'amber__run_query']);
    const offer = await offered(both, 'run a SQL query on amber');
    assert.ok(offer[0] === 'amber__run_query' && !offer.includes('blue__run_query'));
  });

  it('admits doubt about an unknown language, and then offers a small catalogue whole', async () => {
    const query = { text: 'Millainen sää huomenna on?', earlierTexts: [], lastUsed: [] };
    assert.deepEqual(await selector.select(query, signal), {
      candidates: [],
      likeliest: [],
      pointsAtServer: false,
      confident: false,
      aboutFiles: false,
    });
    assert.deepEqual((await new ToolSelector(TOOLS.slice(-3)).select(query, signal)).candidates, TOOLS.slice(-3));
  });

  it('finds the request at either end of a long paste, and a name in its middle', async () => {
    const paste = 'lorem ipsum dolor sit amet\n'.repeat(2000);
    await assertOffers(
      `Raise a ticket:\n${paste} move_file ${paste}\nAnd the weather forecast?`,
      'create_issue',
      'move_file',
      'get_forecast',
    );
  });

  it('finds tools by keywords', async () => {
    assert.equal((await selector.find('rename', signal))[0]?.originalName, 'move_file');
    assert.equal((await selector.find('file', signal, 2)).length, 2);
    assert.deepEqual(await selector.find('xylophone', signal), []);
  });

  it('keeps to the budget and repeats no tool, whatever the message and the tools', async () => {
    const words = TOOLS.flatMap(({ originalName, fullDescription }) => [originalName, ...fullDescription.split(' ')]);
    const word = fc.oneof(fc.constantFrom(...words, 'constructor', '__proto__'), fc.string({ unit: 'binary' }));
    const text = fc.array(word).map((all) => all.join(' '));
    const property = fc.asyncProperty(text, text, fc.nat(600), async (message, odd, budgetTokens) => {
      const query = { text: message, earlierTexts: [odd], lastUsed: ['click'], budgetTokens };
      const tools = [...TOOLS, tool(odd, odd, odd, { [odd]: odd })];
      const { candidates } = await new ToolSelector(tools).select(query, signal);
      assert.ok(candidates.reduce((sum, { tokens }) => sum + tokens, 0) <= budgetTokens);
      assert.equal(new Set(candidates).size, candidates.length);
    });
    await fc.assert(property, { seed: 1, numRuns: 100 });
  });
});
