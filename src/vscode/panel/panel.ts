import * as vscode from 'vscode';
import { isPanelRequest } from '../../protocol/panel.ts';
import { toProblem } from '../../protocol/problem.ts';
import type { Session } from '../session.ts';
import { Approvals } from './approvals.ts';
import { Channel } from './channel.ts';
import { Chats } from './chats.ts';
import { Chips } from './chips.ts';
import { Completions } from './completions.ts';
import { exportChat } from './documents.ts';
import { Fixes } from './fixes.ts';
import { panelPage } from './page.ts';
import { handleRequest, type PanelParts } from './requests.ts';
import { Setup } from './setup.ts';
import { editorSource, fileSource } from './sources.ts';

const REFRESH_MS = 50;

/** Joins the panel's parts to VS Code. It outlives its view, so an answer goes on while the view is closed. */
export class Panel {
  private readonly parts: PanelParts;
  private readonly subscriptions: vscode.Disposable;
  private view?: vscode.WebviewView;
  private title = '';
  private refreshing?: NodeJS.Timeout;

  constructor(private readonly session: Session) {
    const fixes = new Fixes();
    const channel = new Channel(fixes.show);
    const approvals = new Approvals((value) => {
      if (this.view) this.view.badge = { value, tooltip: value > 0 ? 'Waiting for your approval' : '' };
    });
    const front = {
      channel,
      approve: approvals.ask,
      onIdle: () => this.refresh(),
      clear: () => this.newChat(),
      setModel: (name: string) => session.setModel(name),
      report: (error: unknown) => this.report(error),
    };
    this.parts = {
      session,
      fixes,
      channel,
      approvals,
      chats: new Chats(session, front, (title) => this.setTitle(title)),
      chips: new Chips((chips) => channel.set({ chips })),
      completions: new Completions((query, items) => channel.send({ type: 'completions', query, items })),
      setup: new Setup(session, channel, fixes.show, () => this.view?.visible ?? false),
    };
    this.subscriptions = vscode.Disposable.from(
      session.onDidChange(() => this.refresh()),
      vscode.window.onDidChangeActiveTextEditor(() => this.followEditor()),
      vscode.window.onDidChangeTextEditorSelection(() => this.followEditor()),
      this.parts.chats,
      this.parts.setup,
    );
  }

  show(view: vscode.WebviewView): void {
    const { webview } = (this.view = view);
    const dist = vscode.Uri.joinPath(this.session.context.extensionUri, 'dist');
    const address = (file: string): string => webview.asWebviewUri(vscode.Uri.joinPath(dist, file)).toString();
    webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [dist] };
    webview.html = panelPage({
      script: address('webview.js'),
      style: address('webview.css'),
      origin: webview.cspSource,
    });
    webview.onDidReceiveMessage((request: unknown) => {
      if (!isPanelRequest(request)) return;
      if (request.type === 'ready') this.parts.channel.connect((update) => void webview.postMessage(update));
      else this.attempt(() => handleRequest(request, this.parts));
    });
    view.onDidChangeVisibility(() => this.refresh());
    view.onDidDispose(() => {
      this.view = undefined;
      this.parts.channel.connect(undefined);
    });
    this.setTitle(this.title);
    this.attempt(() => this.parts.chats.current());
    this.refresh();
  }

  newChat(): void {
    this.attempt(async () => {
      await this.parts.chats.startNew();
      this.focusInput();
    });
  }

  showHistory(): void {
    const { chats, channel } = this.parts;
    if (channel.state.history) this.focusInput();
    else this.attempt(() => chats.list());
  }

  async exportChat(): Promise<void> {
    await exportChat((await this.parts.chats.current()).chat);
  }

  ask(about: vscode.Uri[] | vscode.TextEditor | undefined): void {
    this.attempt(async () => {
      const { chips } = this.parts;
      if (Array.isArray(about)) {
        for (const uri of about) {
          const { type } = await vscode.workspace.fs.stat(uri);
          chips.add(fileSource(uri.fsPath, { folder: (type & vscode.FileType.Directory) !== 0 }));
        }
      } else if (about) {
        chips.add(editorSource(about));
      }
      this.focusInput();
    });
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private focusInput(): void {
    this.parts.chats.closeList();
    this.parts.channel.send({ type: 'compose', text: '' });
  }

  private refresh(): void {
    // Servers that start together announce many changes at once.
    this.refreshing ??= setTimeout(() => {
      this.refreshing = undefined;
      if (!this.view?.visible) return;
      this.attempt(() => Promise.all([this.parts.chats.current(), this.parts.setup.refresh()]));
      this.followEditor();
    }, REFRESH_MS);
  }

  private followEditor(): void {
    if (this.view?.visible) this.attempt(async () => this.parts.chips.followEditor(await this.session.host()));
  }

  private setTitle(title: string): void {
    this.title = title;
    if (this.view) this.view.description = title;
  }

  private attempt(work: () => Promise<unknown>): void {
    work().catch((error: unknown) => this.report(error));
  }

  private report(error: unknown): void {
    this.parts.channel.set({ problem: this.parts.fixes.show(toProblem(error)) });
  }
}
