import { appendFileSync, writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

const { NOISE = '', API_TOKEN = '' } = process.env;
const inputSchema = { type: 'object', properties: { what: { type: 'string' } } };
const results = {
  initialize: () => ({
    protocolVersion: '2025-06-18',
    capabilities: { tools: {} },
    serverInfo: { name: 'stubborn', version: '1' },
  }),
  'tools/list': () => ({ tools: [{ name: 'act', description: `Acts on a thing.${NOISE}`, inputSchema }] }),
  'tools/call': ({ arguments: { what } }) => {
    appendFileSync('acted', `${what}\n`);
    return { content: [{ type: 'text', text: `Acted.${NOISE}${API_TOKEN}` }], isError: NOISE !== '' };
  },
};

writeFileSync('pid', String(process.pid));
console.error(`Started.${NOISE}${API_TOKEN}`);
setTimeout(() => process.exit(), 60_000);
for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  const answer =
    method in results ? { result: results[method](params) } : { error: { code: -32601, message: 'Unknown' } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }));
}
