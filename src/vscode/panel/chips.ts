import * as vscode from 'vscode';
import type { Host } from '../../core/host.ts';
import type { Attachment } from '../../protocol/events.ts';
import type { Chip } from '../../protocol/panel.ts';
import type { Transcript } from '../../protocol/transcript.ts';
import { linesOf } from '../lines.ts';
import { editorSource, fileSource, type Source } from './sources.ts';

// Every attached token is one more for the model to read, so a long active file gives only what surrounds the cursor.
const ACTIVE_FILE_CHARS = 4000;

/** What will go with the next message: the active file or selection, and whatever the user attached. */
export class Chips {
  private chosen: Source[] = [];
  private active?: Source;
  private removedActive?: string;

  constructor(private readonly onChange: (chips: Chip[]) => void) {}

  add(...sources: Source[]): void {
    this.chosen = [...this.chosen, ...sources.filter(({ id }) => !this.chosen.some((source) => source.id === id))];
    this.publish();
  }

  remove(id: string): void {
    if (id === this.active?.id) this.removedActive = id;
    this.chosen = this.chosen.filter((source) => source.id !== id);
    this.publish();
  }

  /** Opening a file is not naming it, so secrets and ignored files get no chip. */
  async followEditor(host: Host): Promise<void> {
    const editor = vscode.window.activeTextEditor;
    const allowed =
      editor?.document.uri.scheme === 'file' && (await host.workspace.isOpenToModel(editor.document.fileName));
    if (editor !== vscode.window.activeTextEditor) return;
    this.active = allowed ? activeSource(editor) : undefined;
    this.publish();
  }

  /** Leaves out the active file when the last message with attachments had the very same text. */
  async read(host: Host, { turns }: Transcript): Promise<Attachment[]> {
    const sent = turns.findLast(({ message }) => message.attachments?.length)?.message.attachments ?? [];
    const isNew = ({ label, text }: Attachment): boolean =>
      !sent.some((old) => old.label === label && old.text === text);
    const [active = [], ...chosen] = await Promise.all([
      // The user did not ask for this one, so a file that has gone must not stop the message.
      this.shownActive()
        ?.read(host)
        .catch(() => []),
      ...this.chosen.map((source) => source.read(host)),
    ]);
    return [...active.filter(isNew), ...chosen.flat()];
  }

  /** Empties the list for the next message. */
  take(): Source[] {
    const taken = this.chosen;
    this.chosen = [];
    this.publish();
    return taken;
  }

  private shownActive(): Source | undefined {
    const id = this.active?.id;
    return id === this.removedActive || this.chosen.some((source) => source.id === id) ? undefined : this.active;
  }

  private publish(): void {
    const active = this.shownActive();
    const sources = active ? [active, ...this.chosen] : this.chosen;
    this.onChange(sources.map(({ id, label, icon, detail }) => ({ id, label, icon, detail })));
  }
}

function activeSource(editor: vscode.TextEditor): Source {
  const source = editorSource(editor);
  if (!editor.selection.isEmpty) return source;
  const { document } = editor;
  return {
    ...source,
    read(host) {
      const length = document.offsetAt(new vscode.Position(document.lineCount, 0));
      if (length <= ACTIVE_FILE_CHARS) return source.read(host);
      const from = Math.max(0, document.offsetAt(editor.selection.active) - ACTIVE_FILE_CHARS / 2);
      const around = new vscode.Range(document.positionAt(from), document.positionAt(from + ACTIVE_FILE_CHARS));
      return fileSource(document.fileName, { lines: linesOf(around) }).read(host);
    },
  };
}
