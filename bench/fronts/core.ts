import { submit } from '../../src/core/commands.ts';
import { Host } from '../../src/core/host.ts';
import { answerOf } from '../../src/protocol/transcript.ts';
import { timing, type Front } from './front.ts';
import type { Stage } from './stage.ts';

/** No front: what the others are compared with. */
export function openCore(stage: Stage): Front {
  const host = new Host({
    folders: [stage.folder],
    sources: () => ({ folders: [stage.folder], searchFolders: false, explicitFiles: [stage.config] }),
    settings: () => ({ ollamaUrl: stage.env.OLLAMA_HOST }),
    prompts: {},
    log: () => undefined,
    home: stage.home,
  });
  return {
    async prepare({ text, turns }) {
      const chat = turns ? await host.openChat(stage.saveChat(turns).id) : host.newChat();
      return timing(async () => {
        const result = await submit(host, chat, { text }, { approve: async () => 'once' });
        return result.kind === 'turn'
          ? (result.turn.problem?.message ?? answerOf(result.turn))
          : JSON.stringify(result);
      });
    },
    reconnect: () => host.reloadConfig().then(() => host.servers.startAll()),
    close: () => host.dispose(),
  };
}
