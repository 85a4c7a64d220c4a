import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import { until } from '../support/scratch.ts';
import { startScriptedOllama } from '../support/scripted-ollama.ts';
import { isAlive, linesOf } from '../support/servers/fixture.ts';

// The launcher gave the user two servers, `a` and `b`, that write their process ids into the workspace.
describe('in the extension host', () => {
  const extension = vscode.extensions.getExtension('pannier.pannier')!;
  const folder = vscode.workspace.workspaceFolders![0]!.uri.fsPath;
  const pids = (server: string) => linesOf(path.join(folder, `${server}.pids`));
  const problems = (uri: vscode.Uri) =>
    vscode.languages.getDiagnostics(uri).filter(({ source }) => source === 'Pannier');
  const userConfig = vscode.Uri.file(path.join(process.env.PANNIER_HOME!, 'mcp.json'));
  let ollama: Awaited<ReturnType<typeof startScriptedOllama>>;

  async function save(uri: vscode.Uri, change: (text: string) => string) {
    const document = await vscode.workspace.openTextDocument(uri);
    const edit = new vscode.WorkspaceEdit();
    edit.replace(uri, new vscode.Range(0, 0, document.lineCount, 0), change(document.getText()));
    await vscode.workspace.applyEdit(edit);
    await document.save();
  }

  before(async () => {
    ollama = await startScriptedOllama();
    await vscode.workspace.getConfiguration('pannier').update('ollama.url', ollama.url, true);
    await extension.activate();
  });
  after(() => ollama.close());

  it('registers every command that it declares', async () => {
    const registered = await vscode.commands.getCommands();
    const declared = extension.packageJSON.contributes.commands.map(({ command }: any) => command);
    assert.deepEqual(
      declared.filter((command: string) => !registered.includes(command)),
      [],
    );
  });

  it('offers a model, yet starts no server and loads nothing', async () => {
    const models = await vscode.lm.selectChatModels({ vendor: 'pannier' });
    assert.deepEqual(
      models.map(({ name }) => name),
      ['Pannier'],
    );
    assert.deepEqual([ollama.requests, ollama.warmups, pids('a')], [[], [], []]);
  });

  it('answers other extensions with their history, and without tools', async () => {
    const { User, Assistant } = vscode.LanguageModelChatMessage;
    ollama.script.push({ content: ['It is ', 'Ada.'] });
    const [model] = await vscode.lm.selectChatModels({ vendor: 'pannier' });
    let answer = '';
    const response = await model!.sendRequest([User('My name is Ada.'), Assistant('Noted.'), User('What is my name?')]);
    for await (const text of response.text) answer += text;
    assert.equal(answer.trim(), 'It is Ada.');
    assert.match(JSON.stringify(ollama.requests.at(-1).messages), /My name is Ada.*Noted.*What is my name/);
    assert.doesNotMatch(JSON.stringify(ollama.requests.at(-1)), /read_file/);
    await until(async () => (await vscode.lm.selectChatModels({ vendor: 'pannier', id: 'scripted:latest' })).length);
  });

  it('restarts only the server whose entry was saved', async () => {
    await vscode.commands.executeCommand('pannier.connect');
    assert.deepEqual([pids('a').length, pids('b').length], [1, 1]);
    await save(userConfig, (text) => text.replace('"--delay","0"', '"--delay","1"'));
    await until(() => pids('a').length === 2 && !isAlive(pids('a')[0]!));
    assert.deepEqual(pids('b').map(isAlive), [true]);
  });

  it('puts a half-typed config in Problems at its line, and leaves its servers running', async () => {
    await save(userConfig, (text) => `\n\n${text.slice(0, -1)} oops`);
    assert.equal((await until(() => problems(userConfig)[0])).range.start.line, 2);
    assert.ok(isAlive(pids('b')[0]!));
    await save(userConfig, (text) => text.replace(' oops', '}'));
    await until(() => problems(userConfig).length === 0);
    assert.deepEqual(pids('b').map(isAlive), [true]);
  });

  it('sees a config that another program makes, in a folder that did not exist', async () => {
    const file = path.join(folder, '.cursor', 'mcp.json');
    mkdirSync(path.dirname(file));
    const fetch = { command: 'npx', args: ['@modelcontextprotocol/server-fetch'] };
    writeFileSync(file, JSON.stringify({ mcpServers: { fetch } }));
    assert.match((await until(() => problems(vscode.Uri.file(file))[0])).message, /does not exist.*mcp-server-fetch/);
  });

  it('completes mcp.json from its schema', async () => {
    const uri = vscode.Uri.file(path.join(folder, '.mcp.json'));
    const start = '{"mcpServers": {"s": {';
    writeFileSync(uri.fsPath, `${start}}}}`);
    await vscode.window.showTextDocument(uri);
    await until(async () => {
      const place = new vscode.Position(0, start.length);
      const list = await vscode.commands.executeCommand<vscode.CompletionList>(
        'vscode.executeCompletionItemProvider',
        uri,
        place,
      );
      return list.items.some(({ label }) => label === 'envFile');
    }, 25_000);
  });

  it('ends the servers on Disconnect', async () => {
    await vscode.commands.executeCommand('pannier.disconnect');
    await until(() => ![...pids('a'), ...pids('b')].some(isAlive));
  });
});
