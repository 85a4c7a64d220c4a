import * as vscode from 'vscode';
import type { Chat } from '../../core/chat/chat.ts';
import type { Host } from '../../core/host.ts';
import { toProblem } from '../../protocol/problem.ts';
import type { Session } from '../session.ts';
import { Conversation, type ConversationFront } from './conversation.ts';

const LAST_CHAT = 'pannier.lastChat';
const MAX_LISTED = 200;

/** Which of the workspace's chats is open, and the list of the others. */
export class Chats {
  private open?: Conversation;
  private restoring?: Promise<Conversation>;
  private unwatch?: () => void;
  private query = '';
  private searches = 0;

  constructor(
    private readonly session: Session,
    private readonly front: ConversationFront,
    private readonly onTitle: (title: string) => void,
  ) {}

  /** At first, and again when the window's folders change, this is the chat that was open last. */
  async current(): Promise<Conversation> {
    const host = await this.session.host();
    if (this.open?.host === host) return this.open;
    return (this.restoring ??= this.restore(host).finally(() => (this.restoring = undefined)));
  }

  async startNew(): Promise<void> {
    const { host } = await this.current();
    this.switchTo(host, host.newChat());
  }

  async show(id: string): Promise<void> {
    const { host, chat } = await this.current();
    if (id !== chat.id) this.switchTo(host, await host.openChat(id));
    this.closeList();
  }

  async get(id: string): Promise<Chat> {
    const { host, chat } = await this.current();
    return id === chat.id ? chat : host.openChat(id);
  }

  async list(query = this.query): Promise<void> {
    const search = ++this.searches;
    this.query = query;
    const { host, chat } = await this.current();
    const chats = (await host.chats.list(query)).slice(0, MAX_LISTED);
    if (search === this.searches) this.front.channel.set({ history: { chats, open: chat.id } });
  }

  closeList(): void {
    this.searches++;
    this.query = '';
    this.front.channel.set({ history: null });
  }

  async rename(id: string, title: string): Promise<void> {
    (await this.get(id)).rename(title);
    await this.list();
  }

  async delete(id: string): Promise<void> {
    const title = this.front.channel.state.history?.chats.find((chat) => chat.id === id)?.title;
    const options = { modal: true, detail: `"${title}" cannot be brought back.` };
    if (!(await vscode.window.showWarningMessage('Delete this chat?', options, 'Delete'))) return;
    const open = await this.current();
    if (id === open.chat.id) {
      await this.startNew();
      // A turn that is still ending would write the file again.
      await open.idle;
    }
    await open.host.chats.delete(id);
    await this.list();
  }

  dispose(): void {
    this.unwatch?.();
    this.open?.close();
  }

  private async restore(host: Host): Promise<Conversation> {
    const id = this.session.context.workspaceState.get<string>(LAST_CHAT);
    try {
      return this.switchTo(host, id ? await host.openChat(id) : host.newChat());
    } catch (error) {
      const conversation = this.switchTo(host, host.newChat());
      // A chat in which nothing was said has no file.
      if (toProblem(error).code !== 'chat-not-found') this.front.report(error);
      return conversation;
    }
  }

  private switchTo(host: Host, chat: Chat): Conversation {
    this.dispose();
    this.open = new Conversation(host, chat, this.front);
    this.front.channel.set({ busy: false, note: null, problem: null });
    this.front.channel.follow(chat);
    // The id changes when another window has written to the chat, and this one goes on in a copy.
    const remember = (): void => {
      this.onTitle(chat.transcript.title);
      void this.session.context.workspaceState.update(LAST_CHAT, chat.id);
    };
    this.unwatch = chat.subscribe(({ type }) => ['turn-started', 'turn-ended', 'renamed'].includes(type) && remember());
    remember();
    return this.open;
  }
}
