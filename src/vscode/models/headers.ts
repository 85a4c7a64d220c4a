import { validateHeaderName, validateHeaderValue } from 'node:http';
import * as vscode from 'vscode';
import { inform } from '../notify.ts';
import type { Session } from '../session.ts';

function parseHeader(line: string): [name: string, value: string] | undefined {
  const [, name = '', value = ''] = /^\s*([^:]+?)\s*:\s*(\S.*?)\s*$/.exec(line) ?? [];
  try {
    validateHeaderName(name);
    validateHeaderValue(name, value);
    return [name, value];
  } catch {
    return undefined;
  }
}

export async function setOllamaHeaders(session: Session): Promise<void> {
  const headers = new Map<string, string>();
  for (;;) {
    const names = [...headers.keys()].join(', ');
    const line = await vscode.window.showInputBox({
      title: "Headers for the current Ollama's address",
      placeHolder: 'Authorization: Bearer …',
      prompt: names
        ? `Add another, or leave empty to save ${names}.`
        : 'Type one header, or leave empty to remove all.',
      validateInput: (value) => (!value.trim() || parseHeader(value) ? undefined : 'Write it as Name: value.'),
      password: true,
      ignoreFocusOut: true,
    });
    if (line === undefined) return;
    const header = parseHeader(line);
    if (!header) break;
    headers.set(...header);
  }
  await (await session.host()).models.setHeaders(Object.fromEntries(headers));
  session.announceChange();
  inform(headers.size ? "The headers are saved in VS Code's secret storage." : 'The headers are removed.');
}
