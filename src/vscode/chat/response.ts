import * as vscode from 'vscode';
import { fenced } from '../../core/chat/markdown.ts';
import { printable } from '../../core/config/printable.ts';
import { describeActivity, type CallOutcome, type ChatEvent } from '../../protocol/events.ts';
import type { Problem } from '../../protocol/problem.ts';
import type { ApprovalRequest, Decision, FileReference, ToolCall } from '../../protocol/tools.ts';
import { DECISION_LABELS } from '../../protocol/wording.ts';
import { showEditDiff } from '../edit-preview.ts';
import { actionFor } from '../problem-actions.ts';
import type { Buttons } from './buttons.ts';
import { SafeMarkdown } from './safe-markdown.ts';

const BATCH_MS = 33;
const OUTCOMES: Record<CallOutcome, [icon: string, text: string]> = {
  ok: ['check', 'Ran'],
  error: ['error', 'Failed:'],
  denied: ['circle-slash', 'Denied:'],
  invalid: ['error', 'Invalid call:'],
  cancelled: ['debug-stop', 'Stopped:'],
  unknown: ['question', 'Outcome unknown:'],
};

/** Text in which no character is Markdown, and no address becomes a link. */
const escaped = (text: string): string => text.replace(/[!-/:-@[-`{-~]/g, '\\$&');
const literal = (text: string): string => escaped(text.replace(/\s+/g, ' '));
/** With every invisible character and every space to be seen. */
const exact = (text: string): string => escaped(printable(text)).replace(/(?<= ) /g, '\u00a0');
const titleOf = ({ name, server }: ToolCall): string => (server ? `${name} (${server})` : name);

/** Draws one turn in the Chat view. Nothing here is trusted Markdown, so no command link can run. */
export class Response {
  private readonly markdown = new SafeMarkdown((text) => this.stream.markdown(text));
  private readonly calls = new Map<string, ToolCall>();
  /** Whether the current step's text has been shown as it came. */
  private streamed = false;
  private waiting = '';
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly stream: vscode.ChatResponseStream,
    private readonly buttons: Buttons,
  ) {}

  show(event: ChatEvent): void {
    switch (event.type) {
      case 'text-delta':
        this.streamed = true;
        return this.batch(event.text);
      case 'activity':
        return event.activity.kind === 'writing' ? undefined : this.progress(describeActivity(event.activity));
      case 'reply':
        if (!this.streamed) this.waiting += event.text;
        this.streamed = false;
        for (const call of event.calls) this.calls.set(call.id, call);
        return this.endText();
      case 'reply-discarded':
        if (this.streamed) this.line('refresh', 'That attempt failed. Trying again.');
        this.streamed = false;
        return;
      case 'call-progress':
        return this.progress(event.message);
      case 'call-ended': {
        const call = this.calls.get(event.call);
        const [icon, text] = OUTCOMES[event.outcome];
        if (call) this.line(icon, `${text} ${titleOf(call)}`);
        return event.output.references?.forEach((reference) => this.reference(reference));
      }
      case 'notice':
        return this.problem(event.problem, 'info');
      case 'turn-ended':
        return event.problem ? this.problem(event.problem) : this.endText();
    }
  }

  text(markdown: string): void {
    this.waiting += markdown;
    this.endText();
  }

  problem(problem: Problem, icon = 'warning'): void {
    const { file, line, message, remedy, detail } = problem;
    const place = file ? `${vscode.workspace.asRelativePath(file)}${line ? `:${line}` : ''}: ` : '';
    this.line(icon, `${place}${message} ${remedy}`);
    if (detail) this.text(fenced(detail));
    const action = actionFor(problem);
    if (action) this.button(action.title, action.run);
  }

  button(title: string, action: () => unknown): void {
    this.stream.button(this.buttons.make(title, action));
  }

  /** Asks in place, with the whole arguments, and with the diff beside it for an edit. */
  async approve({ call, reason, choices, edit }: ApprovalRequest, signal: AbortSignal): Promise<Decision> {
    const diff = edit && (await showEditDiff(edit));
    this.line('shield', `Run ${call.name}? ${reason}`);
    // Not a code block, which does not wrap and so hides the end of a long value.
    const lines = Object.entries(call.arguments).map(
      ([name, value]) => `> **${exact(JSON.stringify(name).slice(1, -1))}:** ${exact(JSON.stringify(value))}`,
    );
    this.stream.markdown(`${lines.join('\n>\n')}\n\n`);
    const decision = await new Promise<Decision>((resolve) => {
      if (signal.aborted) return resolve('deny');
      signal.addEventListener('abort', () => resolve('deny'), { once: true });
      for (const choice of choices) this.button(DECISION_LABELS[choice], () => resolve(choice));
    });
    diff?.dispose();
    return decision;
  }

  /** VS Code counts the words of the whole answer for each piece that it gets. */
  private batch(text: string): void {
    this.waiting += text;
    this.timer ??= setTimeout(() => this.flush(), BATCH_MS);
  }

  private flush(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    this.markdown.push(this.waiting);
    this.waiting = '';
  }

  private endText(): void {
    this.flush();
    this.markdown.end();
  }

  private line(icon: string, text: string): void {
    this.endText();
    this.stream.markdown(new vscode.MarkdownString(`\n\n$(${icon}) ${literal(text)}\n\n`, true));
  }

  private progress(text: string): void {
    // Progress parts the Markdown around it, which would undo an open fence.
    this.endText();
    this.stream.progress(literal(text));
  }

  private reference({ path, line }: FileReference): void {
    const uri = vscode.Uri.file(path);
    this.stream.reference(line ? new vscode.Location(uri, new vscode.Position(line - 1, 0)) : uri);
  }
}
