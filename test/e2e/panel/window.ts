import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';
import path from 'node:path';
import axe from 'axe-core';
import { scratch, until } from '../../support/scratch.ts';
import { startScriptedOllama, type Reply } from '../../support/scripted-ollama.ts';
import { workbench } from '../../support/vscode-ui.ts';
import { startVSCode } from '../../support/vscode.ts';
import { UNCLUTTERED } from './looks.ts';

export type Window = Awaited<ReturnType<typeof openWindow>>;

export const call = (name: string, args: object) => ({ calls: [{ name, arguments: args }] });

const FILES = {
  'notes.txt': 'The ferry leaves at 09:40.\nBring the tent.\n',
  'src/route.js': '// The trip.\n\nfunction planRoute(days) {\n  return days * 60;\n}\n',
  'long.txt': Array.from({ length: 200 }, (_, line) => `Line ${line + 1} of the plan.\n`).join(''),
  'broken.json': '{ "a": 1 "b": 2 }\n',
  'guide.md': '# Guide\n\nHello.\n\n# Punctures\n\nCarry two tubes.\n',
  'AGENTS.md': 'Give distances in furlongs.\n',
  '.env': 'TOKEN=only-for-me\n',
};

const MODELS = [
  { name: 'scripted:latest', capabilities: ['completion', 'tools', 'thinking'], size: 2.5e9 },
  { name: 'seer:2b', capabilities: ['completion', 'vision'], size: 1.4e9 },
  { name: 'giant:cloud', remote: true },
];

const MODEL_SETTINGS = {
  'pannier.temperature': 0.7,
  'pannier.contextWindow': 6144,
  'pannier.systemPrompt': 'Be a cheerful guide.',
};

const HALF_A_PULL = 'HTTP/1.1 200 OK\r\n\r\n{"status":"pulling","total":2,"completed":1}\n';

/** A fixed address at which nothing listens until it is led to an Ollama. */
async function relay() {
  const sockets = new Set<Socket>();
  const state = { port: 0, stallPulls: false };
  const server = createServer((near) => {
    const far = connect(state.port, '127.0.0.1');
    for (const socket of [near, far])
      sockets.add(socket.on('error', () => {}).on('close', () => (near.destroy(), far.destroy())));
    near.on('data', (data) =>
      state.stallPulls && data.includes('/api/pull') ? near.write(HALF_A_PULL) : far.write(data),
    );
    far.pipe(near);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  const cut = () => sockets.forEach((socket) => socket.destroy());
  const close = () => (cut(), new Promise((resolve) => server.close(resolve)));
  await close();
  const leadTo = (url: string) => {
    cut();
    state.port = Number(new URL(url).port);
    if (!server.listening) server.listen(port, '127.0.0.1');
  };
  return { url: `http://127.0.0.1:${port}`, state, leadTo, close };
}

export async function openWindow() {
  const workspace = scratch(FILES);
  const [address, ollama] = await Promise.all([relay(), startScriptedOllama([], { models: MODELS })]);
  const settings = { 'pannier.ollama.url': address.url, ...MODEL_SETTINGS, ...UNCLUTTERED };
  const vscode = await startVSCode({ workspace, settings });
  const { page } = vscode;
  const requested: string[] = [];
  page.context().on('request', (request) => requested.push(request.url()));
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  const panel = await vscode.openPanel();
  await panel.locator('body[data-ready]').waitFor({ timeout: 60_000 });
  page.setDefaultTimeout(15_000);

  const input = panel.getByRole('textbox', { name: 'Message' });
  const turns = panel.locator('article');
  const button = (name: string | RegExp) => panel.getByRole('button', { name, exact: true });
  const send = async (text: string, ...replies: Reply[]) => {
    ollama.script.push(...replies);
    await input.fill(text);
    await input.press('Enter');
  };
  const ended = (text: string) =>
    turns.last().filter({ hasText: text }).getByRole('button', { name: 'Retry', exact: true }).waitFor();
  const title = (name: string) => page.locator('.sidebar').getByRole('button', { name, exact: true });
  const titleAction = async (name: string) => {
    await page.locator('.sidebar .pane-header').first().hover();
    await title(name).click();
  };

  return {
    ...vscode,
    ui: workbench(page),
    file: (name: string) => path.join(workspace, name),
    address,
    ollama,
    requested,
    panel,
    input,
    turns,
    button,
    send,
    ended,
    titleAction,
    chips: panel.getByRole('list', { name: 'Context' }),
    /** The text of the last request's messages. */
    sent: (): string =>
      ollama.requests
        .at(-1)
        .messages.map((message: any) => message.content)
        .join('\n'),

    async ask(text: string, ...replies: Reply[]) {
      await send(text, ...replies);
      await ended(text.slice(0, 100));
    },

    async choose(menu: string | RegExp, item: string) {
      await button(menu).click();
      await panel.getByRole('menu').getByText(item, { exact: true }).click();
    },

    /** Chooses what `@word` offers, typing again until a file watcher or a language server has caught up. */
    async mentionOnceKnown(word: string, name: string | RegExp) {
      await until(async () => {
        await input.fill((await input.inputValue()) === `@${word}` ? `@${word.slice(0, -1)}` : `@${word}`);
        return panel
          .getByRole('option', { name })
          .click({ timeout: 1000 })
          .then(
            () => true,
            () => false,
          );
      }, 30_000);
    },

    async newChat() {
      await send('/clear');
      await panel.locator('.welcome').waitFor();
    },

    async openFile(name: string) {
      await page.locator('.part.editor').click({ position: { x: 300, y: 400 } });
      await page.keyboard.press('ControlOrMeta+P');
      await page.locator('.quick-input-box input').fill(name);
      await page
        .locator('.quick-input-list .monaco-list-row', { hasText: path.basename(name) })
        .first()
        .click();
      await page.locator(`.monaco-editor.focused[data-uri$="${path.basename(name)}"]`).waitFor();
    },

    /** From this window's own log. */
    extensionHostPid() {
      const logs = path.join(vscode.profile, 'logs');
      const log = readdirSync(logs, { recursive: true, encoding: 'utf8' }).find((name) =>
        name.endsWith('remoteagent.log'),
      );
      const launches = readFileSync(path.join(logs, log!), 'utf8').matchAll(/<(\d+)> Launched Extension Host/g);
      return Number([...launches].at(-1)![1]);
    },

    async closeEditors() {
      await vscode.runCommand('View: Close All Editors');
      await until(async () => (await page.locator('.part.editor .tab').count()) === 0);
    },

    /** No serious violation, and nothing wider than the panel. */
    async checkScreen() {
      const frame = (await (await panel.locator('body').elementHandle())!.ownerFrame())!;
      // The page is transparent, and axe cannot see the side bar behind it.
      await frame.evaluate(`document.body.style.background = 'var(--vscode-sideBar-background)'`);
      if (!(await frame.evaluate('!!window.axe'))) await frame.evaluate(axe.source);
      const { violations } = await frame.evaluate<axe.AxeResults>(
        'axe.run({ preload: false, resultTypes: ["violations"] })',
      );
      const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
      assert.deepEqual(
        serious.flatMap(({ id, nodes }) => nodes.map(({ html, any }) => `${id}: ${html} ${any[0]?.message}`)),
        [],
      );
      const overflowing = `[...document.querySelectorAll('main *')].filter((e) => e.getBoundingClientRect().right > innerWidth + 1 && !e.closest('pre, .table')).map((e) => e.outerHTML)`;
      assert.deepEqual(await frame.evaluate(overflowing), []);
    },

    async close() {
      await vscode.close();
      await Promise.all([address.close(), ollama.close()]);
    },
  };
}
