// A host in a process of its own. It opens a chat, says so, and then does each job that its parent sends.
import { addServer } from '../../../src/core/config/edit.ts';
import { Host } from '../../../src/core/host.ts';
import { toProblem } from '../../../src/protocol/problem.ts';

const { folder, home, ollamaUrl, id } = JSON.parse(process.argv[2]);
// A write past `ulimit -f` is to fail as on a full disk, not to end the process.
if (process.platform !== 'win32') process.on('SIGXFSZ', () => undefined);
const host = new Host({
  folders: [folder],
  sources: () => ({ folders: [folder], searchFolders: false }),
  settings: () => ({ ollamaUrl }),
  prompts: {},
  log: () => undefined,
  home,
});
const chat = id ? await host.openChat(id) : host.newChat();
process.on('message', async ({ text, undo, config }: { text: string; undo?: string; config?: string }) => {
  if (config) return process.send!({ result: await addServer(config, 'new', { command: 'x' }).catch(toProblem) });
  const result = await (undo
    ? chat.undoEdits(undo).catch(toProblem)
    : chat.send({ text }, { approve: async () => 'once' }));
  process.send!({ id: chat.id, result });
});
process.on('disconnect', () => process.exit());
process.send!('open');
