// A small MCP server to try Pannier with. Run it from a checkout: pannier --config examples/mcp.json
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import * as z from 'zod';

const server = new McpServer({ name: 'sample', version: '1.0.0' });

// Pannier runs a tool unasked only when it is marked both read-only and closed-world.
const annotations = { readOnlyHint: true, openWorldHint: false };

function addTool(name, description, inputSchema, run) {
  server.registerTool(name, { description, inputSchema, annotations }, (args) => ({
    content: [{ type: 'text', text: String(run(args)) }],
  }));
}

const split = (text, granularity) => [...new Intl.Segmenter(undefined, { granularity }).segment(text)];
const pieces = (text, granularity) => split(text, granularity).map(({ segment }) => segment);
const numbers = { a: z.number(), b: z.number() };
const text = z.string();

addTool('add_numbers', 'Add two numbers.', numbers, ({ a, b }) => a + b);
addTool('multiply_numbers', 'Multiply two numbers.', numbers, ({ a, b }) => a * b);
addTool(
  'summarize_text',
  'Shorten a text to its first sentences.',
  { text, sentences: z.number().int().min(1).default(2) },
  ({ text, sentences }) => pieces(text, 'sentence').slice(0, sentences).join('').trim(),
);
addTool(
  'count_words',
  'Count the words in a text.',
  { text },
  ({ text }) => split(text, 'word').filter(({ isWordLike }) => isWordLike).length,
);
addTool(
  'get_current_time',
  'The current date and time.',
  { timezone: z.string().optional().describe('Such as Europe/Paris; the local one if left out') },
  ({ timezone }) =>
    new Date().toLocaleString('en-GB', { timeZone: timezone || undefined, dateStyle: 'full', timeStyle: 'long' }),
);
addTool('reverse_text', 'Write a text backwards.', { text }, ({ text }) => pieces(text, 'grapheme').reverse().join(''));

await server.connect(new StdioServerTransport());
