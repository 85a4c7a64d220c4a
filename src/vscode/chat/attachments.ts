import * as vscode from 'vscode';
import type { Host } from '../../core/host.ts';
import type { Attachment } from '../../protocol/events.ts';
import { linesOf } from '../lines.ts';

/** What the user attached in the Chat view. A file that cannot be read is reported, and the rest still go. */
export async function attachmentsOf(
  host: Host,
  references: readonly vscode.ChatPromptReference[],
  onSkipped: (error: unknown) => void,
): Promise<Attachment[]> {
  const attachments: Attachment[] = [];
  // They come last first. VS Code adds its own instruction files, which are written for other agents.
  for (const { id, value } of references
    .toReversed()
    .filter(({ id }) => !/^vscode\.(instructions|prompt|customizations)/.test(id))) {
    const place = value instanceof vscode.Location ? value : undefined;
    const uri = value instanceof vscode.Uri ? value : place?.uri;
    try {
      if (uri?.scheme === 'file') {
        attachments.push(await host.workspace.attach(uri.fsPath, place && linesOf(place.range)));
      } else if (uri) {
        const document = await vscode.workspace.openTextDocument(uri);
        attachments.push({ label: uri.path, text: document.getText(place?.range) });
      } else if (typeof value === 'string') {
        attachments.push({ label: id, text: value });
      }
    } catch (error) {
      onSkipped(error);
    }
  }
  return attachments;
}
