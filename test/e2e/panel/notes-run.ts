import { readFileSync } from 'node:fs';
import path from 'node:path';
import { scratch } from '../../support/scratch.ts';
import { shows, workbench } from '../../support/vscode-ui.ts';
import { startVSCode } from '../../support/vscode.ts';
import { UNCLUTTERED } from './looks.ts';

const FILESYSTEM = path.resolve('node_modules/@modelcontextprotocol/server-filesystem/dist/index.js');
export const PATIENCE_MS = 540_000;

/** A new user's path with nothing scripted: trust the folder, connect the filesystem server, and open the panel. */
export async function openTripWorkspace(url: string, model: string) {
  const files = {
    'trip/notes.txt': readFileSync('examples/workspace/notes.txt'),
    'trip/mcp.json': JSON.stringify({ servers: { files: { command: process.execPath, args: [FILESYSTEM, '.'] } } }),
  };
  const settings = {
    'pannier.ollama.url': url,
    'pannier.model': model,
    'pannier.temperature': 0,
    'editor.wordWrap': 'on',
    'editor.minimap.enabled': false,
    ...UNCLUTTERED,
  };
  const vscode = await startVSCode({ workspace: path.join(scratch(files), 'trip'), settings, trust: 'ask' });
  try {
    const ui = workbench(vscode.page);
    vscode.page.setDefaultTimeout(90_000);
    await ui.answer(/trust the authors/, /Yes, I trust/);
    await vscode.runCommand('Pannier: Connect MCP servers');
    await ui.answer('server-filesystem', 'Start');
    const panel = await vscode.openPanel();
    await shows(panel.locator('.welcome'), /1 MCP server · \d+ tools/);
    const input = panel.getByRole('textbox', { name: 'Message' });
    const turn = panel.locator('article').last();

    /** Waits for the turn to end, or to ask for an approval. */
    const ask = async (text: string) => {
      await input.fill(text);
      await input.press('Enter');
      await turn.filter({ hasText: text }).locator('footer, .call.asking').waitFor({ timeout: PATIENCE_MS });
    };
    return {
      vscode,
      ui,
      panel,
      input,
      turn,
      ask,
      askAboutNotes: () => ask("Read notes.txt and summarize what it's about"),
    };
  } catch (error) {
    await vscode.page.screenshot({ path: '.cache/failures/trip-workspace.png' });
    await vscode.close();
    throw error;
  }
}
