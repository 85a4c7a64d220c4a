import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { timing, type Front } from './front.ts';
import type { Stage } from './stage.ts';
import { pannier } from './terminal.ts';

export function openServe(stage: Stage): Front {
  const client = new Client({ name: 'bench', version: '1' });
  return {
    async prepare({ text: prompt, turns, shows }) {
      if (shows) return undefined;
      const sessionId = turns && stage.saveChat(turns, 'serve').id;
      return timing(async () => {
        const { structuredContent } = await client.callTool({ name: 'query_model', arguments: { prompt, sessionId } });
        return JSON.stringify(structuredContent);
      });
    },
    async reconnect() {
      await client.close();
      await client.connect(new StdioClientTransport(pannier(stage, 'serve', '--root', stage.folder)));
    },
    close: () => client.close(),
  };
}
