import assert from 'node:assert/strict';
import { isSpecType } from '@modelcontextprotocol/client';
import fc from 'fast-check';
import { repairResult } from '../../../src/core/mcp/repair.ts';
import { toAttachments, toToolOutput, toUserMessage } from '../../../src/core/mcp/results.ts';

const same = (value: string) => value;
const text = (value: string) => ({ type: 'text' as const, text: value });
const image = { type: 'image' as const, mimeType: 'image/png', data: 'AAAA' };
const shown = (result: any) => toToolOutput({ content: [], ...result }, same).text;

describe("a tool's result", () => {
  it('shows structured content once', () => {
    const structuredContent = { city: 'Oslo', degrees: 21 };
    const json = JSON.stringify(structuredContent);
    assert.equal(shown({ structuredContent }), json);
    assert.equal(shown({ structuredContent, content: [text(json)] }), json);
    assert.equal(shown({ structuredContent, content: [text('Oslo: 21')] }), 'Oslo: 21');
  });

  it('shows structured content that the text only announces', () => {
    const structuredContent = { degrees: 21 };
    const content = [text('The forecast was fetched successfully.')];
    assert.equal(shown({ structuredContent, content }), 'The forecast was fetched successfully.\n{"degrees":21}');
    assert.equal(shown({ structuredContent, content: [image] }), '{"degrees":21}');
  });

  it('does not turn an image that is repeated in structured content into text', () => {
    assert.equal(shown({ structuredContent: { content: [image] }, content: [image] }), '');
  });

  it('names what a model cannot take, and decodes text that came as bytes', () => {
    const content = [
      { type: 'audio', mimeType: 'audio/wav', data: 'AAAA' },
      { type: 'resource', resource: { uri: 'x:a', mimeType: 'application/json', blob: btoa('[1]') } },
      { type: 'resource_link', uri: 'x:b', name: 'B', description: 'More' },
    ];
    assert.equal(
      shown({ content }),
      '[3 bytes of audio/wav, not shown]\nResource x:a:\n[1]\nResource "B" at x:b: More',
    );
  });

  it('keeps eight images', () => {
    const output = toToolOutput({ content: Array(10).fill(image) }, same);
    assert.deepEqual([output.images!.length, output.text], [8, '[2 more images, not shown]']);
  });

  it('is acceptable to the SDK after repair, whatever it was', () => {
    const anything = fc.jsonValue({ maxDepth: 2 });
    const some = (fields: object) => fc.oneof(anything, fc.record(fields as any, { requiredKeys: [] }));
    const type = fc.constantFrom('text', 'image', 'resource', 'resource_link', 'other');
    const block = some({ type, text: anything, data: anything, resource: anything });
    const tool = some({
      name: fc.string(),
      description: anything,
      inputSchema: some({ properties: anything, required: anything, $schema: anything }),
    });
    const property = fc.property(
      fc.array(block),
      anything,
      fc.array(tool),
      anything,
      (content, structuredContent, tools, nextCursor) => {
        const result = repairResult('tools/call', { content, structuredContent }, same);
        assert.ok(isSpecType.CallToolResult(result));
        assert.equal(typeof shown(result), 'string');
        assert.ok(isSpecType.ListToolsResult(repairResult('tools/list', { tools, nextCursor }, same)));
      },
    );
    fc.assert(property, { seed: 1, numRuns: 200 });
  });
});

describe('prompts and resources', () => {
  it('make one message of a scripted exchange', () => {
    const messages: any = [
      { role: 'user', content: text('2+2?') },
      { role: 'assistant', content: text('4') },
      { role: 'user', content: image },
    ];
    assert.deepEqual(toUserMessage('sums', { messages }, same), {
      text: 'User: 2+2?\n\nAssistant: 4',
      attachments: [{ label: 'sums', image: { mimeType: 'image/png', data: 'AAAA' } }],
    });
  });

  it('lose their secrets', () => {
    const contents = [{ uri: 'db://me:secret@host', text: 'a secret' }];
    assert.deepEqual(
      toAttachments({ contents }, (value) => value.replace('secret', '*')),
      [{ label: 'db://me:*@host', text: 'a *' }],
    );
  });
});
