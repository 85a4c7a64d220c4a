import * as vscode from 'vscode';
import type { TrustRequest } from '../../core/config/types.ts';
import type { SamplingRequest } from '../../core/mcp/types.ts';
import { readOnlyDocument } from '../read-only-documents.ts';

// A native dialog neither scrolls nor grows past the screen, so more than this could hide the end of a command.
const DIALOG_CHARS = 1200;
const DIALOG_LINES = 24;

/** Asks a yes-or-no question with all of `detail` in view. */
export async function confirm(question: string, detail: string, yes: string): Promise<boolean> {
  if (detail.length <= DIALOG_CHARS && detail.split('\n').length <= DIALOG_LINES) {
    return (await vscode.window.showWarningMessage(question, { modal: true, detail }, yes)) === yes;
  }
  // Markdown is wrapped by default, so no line runs out of sight. It is shown as source, never rendered.
  const document = readOnlyDocument('Review.md', `${question}\n\n${detail}\n`);
  try {
    await vscode.window.showTextDocument(document.uri, { preview: false });
    const options = { title: question, placeHolder: 'Read all of it in the editor below', ignoreFocusOut: true };
    return (await vscode.window.showQuickPick(['Cancel', yes], options)) === yes;
  } finally {
    await document.dispose();
  }
}

export async function askTrust(requests: TrustRequest[]): Promise<boolean> {
  if (!vscode.workspace.isTrusted) return false;
  const files = requests.map(({ file, lines }) => [`${vscode.workspace.asRelativePath(file)}:`, ...lines].join('\n'));
  const warning = 'Commands run with your rights, and addresses receive your data.';
  return confirm('Start what this workspace asks for?', [...files, warning].join('\n\n'), 'Start');
}

export function askCloud(model: string): Promise<boolean> {
  const detail = "It runs on Ollama's servers. Your messages, attached files and tool results will leave this machine.";
  return confirm(`Send chats to the cloud model ${model}?`, detail, 'Send');
}

export function askSampling({ server, system, messages }: SamplingRequest): Promise<boolean> {
  const lines = [...(system ? [`system: ${system}`] : []), ...messages.map(({ role, text }) => `${role}: ${text}`)];
  return confirm(`Let the server ${server} ask your model this, and read the answer?`, lines.join('\n\n'), 'Allow');
}

export function openSignIn(server: string, url: string): Promise<boolean> {
  return openWithConsent(`Sign in to the server ${server} in your browser?`, url);
}

/** Shows a server's address whole before it opens. Any scheme but the web's could start a program. */
export async function openWithConsent(question: string, url: string, reason?: string): Promise<boolean> {
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) return false;
  const { href } = new URL(url);
  if (!(await confirm(question, reason ? `${reason}\n\n${href}` : href, 'Open'))) return false;
  // A Uri would decode and re-encode the query, which breaks signed and nested addresses; this command takes a string.
  await vscode.commands.executeCommand('vscode.open', href);
  return true;
}
