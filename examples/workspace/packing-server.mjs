// A small MCP server with no dependencies: JSON-RPC, one message to a line. Its list lasts until it stops.
import { createInterface } from 'node:readline';

const items = [
  { name: 'tent', grams: 1900 },
  { name: 'sleeping bag', grams: 1100 },
  { name: 'stove', grams: 450 },
];

const tools = [
  {
    name: 'get_packing_list',
    description: 'Lists what is packed for the trip, with the total weight.',
    inputSchema: { type: 'object', properties: {} },
    // Read-only and closed-world, so Pannier runs it without asking.
    annotations: { readOnlyHint: true, openWorldHint: false },
    run() {
      const total = items.reduce((sum, item) => sum + item.grams, 0);
      return [...items.map(({ name, grams }) => `${name}: ${grams} g`), `Total: ${total} g`].join('\n');
    },
  },
  {
    name: 'add_to_packing_list',
    description: 'Adds an item to the packing list.',
    inputSchema: {
      type: 'object',
      properties: { name: { type: 'string' }, grams: { type: 'number' } },
      required: ['name', 'grams'],
    },
    run({ name, grams }) {
      items.push({ name, grams });
      return `Added ${name}.`;
    },
  },
];

function resultOf(method, params) {
  switch (method) {
    case 'initialize':
      return {
        protocolVersion: '2025-06-18',
        capabilities: { tools: {} },
        serverInfo: { name: 'packing', version: '1' },
      };
    case 'ping':
      return {};
    case 'tools/list':
      return { tools };
    case 'tools/call': {
      const tool = tools.find(({ name }) => name === params.name);
      return { content: [{ type: 'text', text: tool?.run(params.arguments) ?? 'No such tool.' }], isError: !tool };
    }
  }
}

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) continue;
  const result = resultOf(method, params);
  const reply = result ? { result } : { error: { code: -32601, message: 'Method not found' } };
  console.log(JSON.stringify({ jsonrpc: '2.0', id, ...reply }));
}
