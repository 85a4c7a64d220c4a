// A server of revision 2026-07-28, on the official SDK. Run with `stdio`, it refuses every earlier revision.
import { appendFileSync } from 'node:fs';
import { acceptedContent, inputRequired, McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';

const text = (value) => ({ content: [{ type: 'text', text: value }] });

export function modernServer(extraTools = []) {
  const server = new McpServer({ name: 'modern', version: '1' }, { instructions: 'Greets people. And more.' });
  server.registerTool('greet', {}, ({ mcpReq }) => {
    const answer = acceptedContent(mcpReq.inputResponses, 'who');
    if (answer) return text(`Hello, ${answer.name}.`);
    const requestedSchema = { type: 'object', properties: { name: { type: 'string' } } };
    return inputRequired({ inputRequests: { who: inputRequired.elicit({ message: 'Who?', requestedSchema }) } });
  });
  server.registerTool('grow', {}, () => {
    server.registerTool('grown', {}, () => text('New.'));
    return text('Grew.');
  });
  for (const name of extraTools) server.registerTool(name, {}, () => text(name));
  return server;
}

if (process.argv[2] === 'stdio') {
  appendFileSync('pids', `${process.pid}\n`);
  serveStdio(() => modernServer(), { legacy: 'reject' });
}
