import * as vscode from 'vscode';
import type { Host } from '../../core/host.ts';
import { formatProblem } from '../../protocol/problem.ts';
import { signalOf } from '../cancellation.ts';
import type { Exchange } from './conversations.ts';
import { textOf } from './model-provider.ts';
import { SafeMarkdown } from './safe-markdown.ts';

/** Answers another participant or extension, in text alone: none of them gets Pannier's tools. */
export async function answerPlainly(
  host: Host,
  model: string | undefined,
  messages: readonly vscode.LanguageModelChatRequestMessage[],
  progress: vscode.Progress<vscode.LanguageModelResponsePart>,
  token: vscode.CancellationToken,
): Promise<void> {
  const history: Exchange[] = [];
  let asked: string[] = [];
  for (const message of messages) {
    if (message.role === vscode.LanguageModelChatMessageRole.Assistant) {
      history.push({ message: { text: asked.join('\n\n') }, answer: textOf(message) });
      asked = [];
    } else {
      asked.push(textOf(message));
    }
  }

  const chat = host.newChat(history);
  const markdown = new SafeMarkdown((text) => progress.report(new vscode.LanguageModelTextPart(text)));
  chat.subscribe((event) => event.type === 'text-delta' && markdown.push(event.text));
  const options = { model, noTools: true, unattended: true, signal: signalOf(token) };
  const { outcome, problem } = await chat.send({ text: asked.join('\n\n') }, options);
  markdown.end();
  if (outcome === 'failed' && problem) throw new Error(formatProblem(problem));
}
