import assert from 'node:assert/strict';
import path from 'node:path';
import { scratch } from '../support/scratch.ts';
import { shows, workbench } from '../support/vscode-ui.ts';
import { startVSCode } from '../support/vscode.ts';

const FILESYSTEM = path.resolve('node_modules/@modelcontextprotocol/server-filesystem/dist/index.js');

describe('@pannier on real weights', () => {
  it('answers a question about a file through a tool call', async function () {
    const { PANNIER_TEST_OLLAMA: url, PANNIER_TEST_MODEL: model } = process.env;
    if (!url || !model) {
      console.warn('SKIPPED: @pannier on real weights needs PANNIER_TEST_OLLAMA and PANNIER_TEST_MODEL.');
      this.skip();
    }
    const workspace = scratch({
      'notes.txt': 'Our trip goes to the Lofoten islands, by bicycle, in May.\n',
      'mcp.json': JSON.stringify({ servers: { files: { command: process.execPath, args: [FILESYSTEM, '.'] } } }),
    });
    const settings = { 'pannier.ollama.url': url, 'pannier.model': model, 'pannier.temperature': 0 };
    const vscode = await startVSCode({ workspace, settings });
    try {
      const { answer, toast } = workbench(vscode.page);
      await vscode.runCommand('Pannier: Connect MCP servers');
      await answer(/server-filesystem/, 'Start');
      await toast('Connected 1 of 1').waitFor();
      await vscode.runCommand('Notifications: Clear All Notifications');

      const reply = await vscode.askChat("@pannier Read notes.txt and summarize what it's about");
      vscode.page.setDefaultTimeout(540_000);
      await shows(reply, /\S/);
      await reply.and(vscode.page.locator(':not(.chat-response-loading)')).waitFor();
      assert.match(await reply.innerText(), /Ran\s\S*read[^]*Lofoten/);
    } finally {
      await vscode.close();
    }
  }).timeout(600_000);
});
