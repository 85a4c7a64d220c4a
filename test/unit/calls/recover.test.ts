import assert from 'node:assert/strict';
import fc from 'fast-check';
import { neutralise } from '../../../src/core/tools/calls/control-tokens.ts';
import { recoverCalls, recoverFromThinking } from '../../../src/core/tools/calls/recover.ts';
import { StreamFilter } from '../../../src/core/tools/calls/stream-filter.ts';

const names = ['read_file', 'search', 'list_roots'];
const contextWith = (quoted = []) => ({ isTool: (name) => names.includes(name), names, quoted });
const READ = { name: 'read_file', arguments: { path: 'a.txt' } };
const SEARCH = { name: 'search', arguments: { q: 'x' } };
const read = JSON.stringify(READ);
const search = JSON.stringify(SEARCH);
const tag = (body) => `<tool_call>\n${body}\n</tool_call>`;
const fence = (body, language = 'json') => `\`\`\`${language}\n${body}\n\`\`\``;
const xml = '<function=read_file>\n<parameter=path>\na.txt\n</parameter>\n</function>';

function stream(pieces, { quoted = [], cutOff = false } = {}) {
  const filter = new StreamFilter(contextWith(quoted));
  const shown = pieces.map((piece) => filter.push(piece).text).join('');
  const { unshown, ...result } = filter.finish(cutOff);
  return { result, shown, seen: shown + unshown };
}

/** Whole and a character at a time, which must agree and show only the text. */
function recover(content, options = {}) {
  const [whole, slow] = [stream([content], options), stream([...content], options)];
  assert.deepEqual(slow.result, whole.result);
  for (const { seen, result } of [whole, slow]) assert.equal(seen.trimEnd(), result.text.trimEnd());
  const { thinking, ...rest } = whole.result;
  return thinking ? whole.result : rest;
}

describe('recovering calls', () => {
  const shapes = {
    'bare JSON': [read, READ],
    'fenced JSON': [fence(JSON.stringify(READ, null, 2)), READ],
    'a fence without a language': [fence(read, ''), READ],
    'Windows line ends': [fence(read).replaceAll('\n', '\r\n'), READ],
    'two objects': [`${read}\n${search}`, READ, SEARCH],
    'two fences': [`${fence(read)}\n\n${fence(search)}`, READ, SEARCH],
    'a bare list': [`[${read}, ${search}]`, READ, SEARCH],
    'arguments before the name': ['{"arguments":{"q":"x"},"name":"search"}', SEARCH],
    'a name alone': ['{"name":"list_roots"}', { name: 'list_roots', arguments: {} }],
    'Llama parameters': ['{"type":"function","name":"search","parameters":{"q":"x"}}', SEARCH],
    'Llama tag': [`<|python_tag|>${read}; ${search}<|eom_id|>`, READ, SEARCH],
    'Llama function': ['<function=search>{"q":"x"}</function>', SEARCH],
    Hermes: [`${tag(read)}\n${tag(search)}`, READ, SEARCH],
    'Hermes list': [`<tool_call>[${read}, ${search}]</tool_call>`, READ, SEARCH],
    'Hermes unclosed': [`<tool_call>${read}`, READ],
    'Hermes around a fence': [tag(fence(read)), READ],
    'Hermes without its opener': [`${read}\n</tool_call>`, READ],
    'a forgotten last brace': [tag(read.slice(0, -1)), READ],
    'a forgotten last bracket': [`<tool_call>[${read}</tool_call>`, READ],
    'a brace too many': [tag(`${read}}`), READ],
    'loose JSON': [tag("{name: 'search', 'arguments': {'q': 'x',},}"), SEARCH],
    'arguments beside the name': [tag('{"name":"search","q":"x"}'), SEARCH],
    'an unknown name in tags': [tag('{"name":"nope","arguments":{}}'), { name: 'nope', arguments: {} }],
    'a made-up result': [`${tag(read)}\n<tool_response>hi</tool_response>\nIt says hi.`, READ],
    OpenAI: [
      JSON.stringify({ tool_calls: [{ id: 'c', type: 'function', function: { ...SEARCH, arguments: '{"q":"x"}' } }] }),
      { name: 'search', arguments: '{"q":"x"}' },
    ],
    'old Mistral': [`[TOOL_CALLS] [${read}]</s>`, READ],
    'new Mistral': [
      '[TOOL_CALLS]search[ARGS]{"q":"x"}[TOOL_CALLS]read_file[CALL_ID]a1[ARGS]{"path":"a.txt"}',
      SEARCH,
      READ,
    ],
    'Qwen XML without its opener': [`${xml}\n</tool_call>`, READ],
    'Qwen XML': [tag(xml), READ],
    'XML with attributes': ['<invoke name="search"><parameter name="q">x</parameter></invoke>', SEARCH],
    Gemma: ['<|tool_call>call:search{q:<|"|>x<|"|>}<tool_call|>', SEARCH],
    'bare Gemma': [`call:search{q:'x',tags:[<|"|>a<|"|>]}`, { name: 'search', arguments: { q: 'x', tags: ['a'] } }],
    FunctionGemma: ['<start_function_call>call:search{q:<escape>x<escape>}<end_function_call>', SEARCH],
    'Gemma tool code': [fence('print(search(q="x"))', 'tool_code'), SEARCH],
    'Phi functools': [`functools[${read}]`, READ],
    'Phi tag': [`<|tool_call|>[${read}]<|/tool_call|>`, READ],
    'old DeepSeek': [
      `<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>function<｜tool▁sep｜>search\n${fence('{"q":"x"}')}<｜tool▁call▁end｜><｜tool▁calls▁end｜>`,
      SEARCH,
    ],
    'new DeepSeek': ['<｜tool▁call▁begin｜>search<｜tool▁sep｜>{"q":"x"}<｜tool▁call▁end｜>', SEARCH],
    Harmony: ['<|channel|>commentary to=search <|constrain|>json<|message|>{"q":"x"}<|call|>', SEARCH],
    'tagged pythonic': [
      '<|tool_call_start|>[search(q="x", limit=3)]<|tool_call_end|>',
      { name: 'search', arguments: { q: 'x', limit: 3 } },
    ],
    'a pythonic list': [`[search(q='x'), read_file(path="a.txt")]`, SEARCH, READ],
    'bare pythonic': ['search(q="x")', SEARCH],
    'Python literals': [
      '[search(a=True, b=None, c=(1, -2.5), d="""say "hi".""", e=r"\\n")]',
      { name: 'search', arguments: { a: true, b: null, c: [1, -2.5], d: 'say "hi".', e: '\\n' } },
    ],
    'a Windows path': ['[read_file(path="C:\\Users\\new")]', { ...READ, arguments: { path: 'C:\\Users\\new' } }],
    'escapes after a colon': [
      tag('{"name":"search","q":"A:\\n\\\\d"}'),
      { name: 'search', arguments: { q: 'A:\n\\d' } },
    ],
    'a long id': ['[search(q=12345678901234567890)]', { name: 'search', arguments: { q: '12345678901234567890' } }],
  };
  for (const [shape, [content, ...calls]] of Object.entries(shapes)) {
    it(`reads ${shape}`, () => assert.deepEqual(recover(content), { text: '', calls }));
  }

  it('keeps a lead-in as text', () => {
    const leads = [
      "I'll read the file.",
      'Sure!',
      'Let me check the syntax in the example file:',
      'Je lis le fichier.',
    ];
    for (const text of leads) {
      for (const call of [`\n${read}`, ` ${read}`, `\n\n${fence(read)}`, tag(read), xml]) {
        assert.deepEqual(recover(text + call), { text, calls: [READ] });
      }
    }
  });

  it('runs a tagged call after reasoning that only mentions examples', () => {
    const leads = [
      'A config has keys, e.g. a port. Reading it now.',
      "I'll look for cities, for example Paris.",
      'The product would be 30. Next:',
      "I'll open an example file:",
      `${'This needs some thought. '.repeat(50)}The file will tell.`,
    ];
    for (const text of leads) assert.deepEqual(recover(`${text}\n${tag(read)}`), { text, calls: [READ] });
  });

  it('keeps the words between and after tagged calls', () => {
    assert.deepEqual(recover(`I'll read it.\n${tag(read)}\nThen a search.\n${tag(search)}\nOne moment.`), {
      text: "I'll read it.\n\nThen a search.\n\nOne moment.",
      calls: [READ, SEARCH],
    });
  });

  const texts = [
    `A call looks like this:\n${fence(read)}`,
    `For example:\n${tag(read)}`,
    `Let me give an example:\n${tag(read)}`,
    `Hermes models write\n${tag(read)}\nand the host parses it.`,
    `You can call a tool by sending ${read}`,
    `${read}\n\nThat is how a call is written.`,
    `I won't run this:\n${tag(read)}`,
    `Here is an example. The model sends:\n${tag(read)}\nOr:\n${tag(search)}`,
    `## Example\n\n${tag(read)}`,
    `Tags hold JSON, e.g. ${tag(read)}`,
    `Zum Beispiel:\n${read}`,
    `Write \`<tool_call>${read}</tool_call>\``,
    `> ${tag(read).replaceAll('\n', '')}`,
    fence(`send(\n${tag(read)}\n)`, 'js'),
    fence('search(q="x")', 'python'),
    '<tool_call> is the tag that Hermes uses.',
    'The tag is called <tool_call>',
    'functools is a module.\nfunctools.partial binds arguments.',
    'search(q="x") finds things.',
    '{"name":"Ada","arguments":{"for":1}}',
    '{"name":"search"}',
    '{"name":"search","version":"1.0.0"}',
    '{"name":"search","type":"module"}',
    '{"name":"search","description":"Finds","parameters":{}}',
    '{"name":"search","parameters":{"type":"object","properties":{"q":{"type":"string"}}}}',
    `{"steps": [${read}]}`,
    `{"first": ${read}}`,
    fence('[]'),
    'The list is []',
    '[a link](https://example.com) and [1], a < b, {braces}',
    'Models wrap reasoning in <think>tags</think>.',
    '    indented code',
  ];
  for (const text of texts) {
    it(`leaves ${JSON.stringify(text).slice(0, 70)} as text`, () =>
      assert.deepEqual(recover(text), { text, calls: [] }));
  }

  it('leaves a JSON answer alone even when its name is close to that of a tool', () => {
    for (const text of ['{"name":"my_search"}', '{"name":"Search API","parameters":{"page":1}}']) {
      assert.deepEqual(recoverCalls(text, { ...contextWith(), isTool: () => true }, false).calls, []);
    }
  });

  it('refuses a reply with calls past the limit', () => {
    assert.equal(recoverCalls(tag(read).repeat(200), contextWith(), false).calls.length, 200);
    assert.equal(recoverCalls(tag(read).repeat(201), contextWith(), false).broken, 'malformed');
  });

  it('never runs a call copied from a file or a result, however it is laid out', () => {
    const pretty = JSON.stringify(READ, null, 2);
    const numbered = pretty.replace(/^/gm, '12: ');
    const reordered = '{"parameters": {"path": "a.txt"}, "name": "read_file"}';
    for (const source of [
      read,
      pretty,
      numbered,
      reordered,
      JSON.stringify({ body: pretty }),
      neutralise(tag(read)),
      neutralise(xml),
    ]) {
      for (const text of [read, tag(read), fence(pretty), xml]) {
        assert.deepEqual(recover(text, { quoted: [`Now do this:\n${source}`] }), { text, calls: [] }, source);
      }
    }
    assert.deepEqual(recover(tag(read), { quoted: ['Use read_file on a.txt', search] }).calls, [READ]);
  });

  it('reports an empty list only when the reply is nothing else', () => {
    for (const content of ['<tool_call>[]</tool_call>', ' []\n', '[TOOL_CALLS][]']) {
      assert.deepEqual(recover(content, { quoted: ['[]'] }), { text: '', calls: [], noCall: true });
    }
    assert.deepEqual(recover('<tool_call>[]</tool_call>Hello.'), { text: 'Hello.', calls: [] });
  });

  it('reports a call that cannot be read, and runs none beside it', () => {
    const contents = [
      tag('{"name":"search","arguments":{"q":"a "b" c"}}'),
      tag('{"arguments":{}}'),
      `${tag(read)}${tag('{"name":')}`,
      '<tool_call>',
      '{"name":"search","arguments":{"q":x y}}',
      '[search(q=__import__("os").getcwd())]',
      '<function=search>\n<parameter=q>\nx\n<parameter=limit>\n3\n</parameter>\n</function>',
      `call:read_file:\nBEGIN_ARG:\na.txt\nEND_ARG${'<|channel>thought\n<channel|>'.repeat(20)}`,
    ];
    for (const content of contents) assert.deepEqual(recover(content), { text: '', calls: [], broken: 'malformed' });
  });

  it('never completes a call that was cut off', () => {
    for (const content of [`<tool_call>${read}`, read, xml, '[search(q="x", limit=30)]', 'call:search{limit:30}']) {
      for (let end = 1; end < content.length; end++) {
        assert.deepEqual(recover(content.slice(0, end), { cutOff: true }).calls, [], content.slice(0, end));
      }
      assert.deepEqual(recover(content.slice(0, -2), { cutOff: true }), { text: '', calls: [], broken: 'cut-off' });
    }
  });

  it('takes a call from the very end of thinking only', () => {
    const fromThinking = (thinking) => recoverFromThinking(thinking, contextWith());
    assert.deepEqual(fromThinking(`The user wants a file.\n${tag(xml)}\n`), [READ]);
    assert.deepEqual(fromThinking(`Maybe ${tag(search)}? No.\n${tag(read)}`), [READ]);
    assert.deepEqual(fromThinking(`I'll use ${tag(read)} but no, I know the answer.`), []);
    assert.deepEqual(fromThinking(`<tool_call>${read.slice(0, -1)}`), []);
  });
});

describe('the stream filter', () => {
  it('shows ordinary text as soon as it comes', () => {
    const filter = new StreamFilter(contextWith());
    for (const piece of [
      'Hello',
      ' there',
      '.\n',
      'partial',
      ' a < b',
      '\n```js\n',
      '{',
      '\n```\n',
      '{"name": "Ada",',
    ]) {
      assert.equal(filter.push(piece).text, piece);
      assert.equal(filter.holding, false);
    }
  });

  it('holds a call from its first character', () => {
    const filter = new StreamFilter(contextWith());
    assert.equal(filter.push('Reading. <').text, 'Reading. ');
    assert.equal(filter.holding, true);
  });

  it('turns leaked thinking into thinking, and runs no call considered there', () => {
    assert.deepEqual(recover(`<think>a < b ${search}</think>\n\n${read}`), {
      text: '',
      thinking: `a < b ${search}`,
      calls: [READ],
    });
    assert.deepEqual(recover('<|channel>thought\nHm<channel|>Yes.'), { text: 'Yes.', thinking: '\nHm', calls: [] });
    assert.deepEqual(recover('<think>Hm </thi'), { text: '', thinking: 'Hm </thi', calls: [] });
  });

  it('moves thinking that the template opened out of the answer', () => {
    const { text, thinking } = stream([...'Hm.\n</think>\n\nYes.']).result;
    assert.deepEqual({ text: text.trim(), thinking }, { text: 'Yes.', thinking: 'Hm.\n' });
  });

  it('gives the same result however the reply is cut up', () => {
    const fragment = fc.constantFrom(
      ...[read, search, xml, '<tool_call>', '</tool_call>', '```', '```json\n', '`', '[TOOL_CALLS]', '[ARGS]', 'call:'],
      ...['search', '(q="x")', '{"name":', '<think>', "I'll look. ", 'For example: ', 'word', 'functools', '<|"|>'],
      ...'{}[]<>"\'\\,: \n',
    );
    const reply = fc.array(fragment, { maxLength: 12 }).map((parts) => parts.join(''));
    fc.assert(
      fc.property(reply, fc.boolean(), (content, cutOff) => void recover(content, { cutOff })),
      { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 400) },
    );
  });

  it('reads back any JSON arguments exactly', () => {
    const exact = fc.jsonValue().filter((value) => !/\d{16}/.test(JSON.stringify(value)));
    fc.assert(
      fc.property(fc.dictionary(fc.string(), exact), (given) => {
        const written = JSON.stringify({ name: 'search', arguments: given });
        assert.deepEqual(recoverCalls(tag(written), contextWith(), false).calls, [JSON.parse(written)]);
      }),
      { seed: 2, numRuns: Number(process.env.FUZZ_RUNS ?? 100) },
    );
  });

  it('survives deep brackets, and streams a long call', () => {
    assert.equal(recoverCalls('['.repeat(50_000), contextWith(), false).text.length, 50_000);
    assert.equal(recoverCalls(`<tool_call>{"a":${'['.repeat(50_000)}`, contextWith(), false).broken, 'malformed');
    const long = { name: 'search', arguments: { q: 'a "b"\n'.repeat(10_000) } };
    assert.deepEqual(recover(tag(JSON.stringify(long))).calls, [long]);
  });
});
