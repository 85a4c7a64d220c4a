import assert from 'node:assert/strict';
import fc from 'fast-check';
import { LineSplitter } from '../../../src/core/mcp/lines.ts';
import { idAtEnds, readLine } from '../../../src/core/mcp/messages.ts';
import { throttled, tidyLine } from '../../../src/core/mcp/server-log.ts';

const seeded = { seed: 1, numRuns: 200 };

function split(bytes: Buffer, chunkSize: number, limit: number) {
  const lines: [string, boolean][] = [];
  const splitter = new LineSplitter(limit, (...line) => lines.push(line));
  for (let at = 0; at < bytes.length; at += chunkSize) splitter.push(bytes.subarray(at, at + chunkSize));
  splitter.flush();
  return lines;
}

describe("a server's output", () => {
  it('gives the same lines wherever the chunks are cut', () => {
    const line = fc.string({ unit: 'grapheme' }).map((text) => `<${text}>`);
    const property = fc.property(
      fc.array(line),
      fc.integer({ min: 1, max: 9 }),
      fc.constantFrom('\n', '\r\n'),
      (lines, size, end) => {
        assert.deepEqual(
          split(Buffer.from(lines.join(end)), size, 1e6),
          lines.map((text) => [text, false]),
        );
      },
    );
    fc.assert(property, seeded);
  });

  it('keeps only the ends of a line past the limit, enough to tell whose reply it was', () => {
    const result = { id: 1, text: 'x'.repeat(1e6), more: { id: 2 } };
    for (const reply of [
      { jsonrpc: '2.0', id: 7, result },
      { result, jsonrpc: '2.0', id: 7 },
      { result, id: 7, jsonrpc: '2.0' },
    ]) {
      const [[ends, tooLong], next] = split(Buffer.from(`${JSON.stringify(reply)}\nnext`), 4096, 1e5) as any;
      assert.deepEqual([tooLong, ends.length < 40_000, idAtEnds(ends), next], [true, true, 7, ['next', false]]);
    }
  });

  it('finds a message behind any noise', () => {
    const message = { jsonrpc: '2.0', id: 1, result: { text: '{"id":2}' } };
    const noise = fc.array(fc.oneof(fc.string(), fc.constantFrom('{"id":', '{"level":30}', '\ufeff', '[')), {
      maxLength: 5,
    });
    fc.assert(
      fc.property(noise, (parts) =>
        assert.deepEqual(readLine(parts.join('') + JSON.stringify(message)).messages, [message]),
      ),
      seeded,
    );
  });

  it('takes other JSON for noise', () => {
    fc.assert(
      fc.property(fc.json(), (line) => assert.deepEqual(readLine(line), { messages: [], noise: line })),
      seeded,
    );
  });

  it('reads a batch, and mends envelopes', () => {
    const batch = [
      { id: 1, result: {}, error: null, extra: 1 },
      { id: 2, result: 'ok' },
      { id: 3, error: 'No' },
    ];
    assert.deepEqual(readLine(JSON.stringify(batch.map((one) => ({ jsonrpc: '2.0', ...one })))).messages, [
      { jsonrpc: '2.0', id: 1, result: {} },
      { jsonrpc: '2.0', id: 2, result: { structuredContent: 'ok' } },
      { jsonrpc: '2.0', id: 3, error: { code: -32603, message: 'No', data: undefined } },
    ]);
  });

  it('is logged without escape sequences, and without the start of a long secret', () => {
    const secret = 'k'.repeat(5000);
    assert.equal(
      tidyLine(`\x1b[31mkey\x1b[0m\r${secret}`, (text) => text.replace(secret, '[secret-hidden]')),
      'key [secret-hidden]',
    );
  });

  it('is logged only so fast, and says so', () => {
    const lines: string[] = [];
    const log = throttled((line) => lines.push(line));
    for (let count = 0; count < 1000; count++) log('line');
    assert.deepEqual([lines.length, /Too much output/.test(lines.at(-1)!)], [201, true]);
  });
});
