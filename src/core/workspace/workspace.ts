import type { Attachment } from '../../protocol/events.ts';
import type { Problem } from '../../protocol/problem.ts';
import type { AppliedEdit, FileReference } from '../../protocol/tools.ts';
import { attachPath, readInstructions, type LineRange } from './attachments.ts';
import { completePath } from './completion.ts';
import { editTool } from './edit/edit-tool.ts';
import { undoEdits } from './edit/undo.ts';
import { Files, type EditorFiles } from './files.ts';
import { uncommittedChanges } from './git-diff.ts';
import { listTool } from './list-tool.ts';
import { Privacy } from './privacy.ts';
import { readTool } from './read-tool.ts';
import { pathOf } from './roots.ts';
import { searchTool } from './search/search-tool.ts';
import type { BuiltinTool } from './tool.ts';
import { webAddress } from './web/address.ts';
import { fetchTool, fetchTyped } from './web/fetch-tool.ts';
import { splitPosition } from './written-path.ts';

export type { EditorFiles };

export interface WorkspaceOptions {
  folders: string[];
  editor?: EditorFiles;
  /** True for always, false for never; left out, only for an address that the user typed. */
  allowPrivateHosts?: boolean;
}

/** The open folders, as the model's built-in tools and the user's attachments see them. */
export class Workspace {
  readonly folders: string[];
  readonly tools: BuiltinTool[];
  private opened?: Files;

  constructor(private readonly options: WorkspaceOptions) {
    this.folders = options.folders;
    const files = (): Files => this.files;
    const fileTools = this.folders.length ? [readTool, listTool, searchTool, editTool].map((make) => make(files)) : [];
    this.tools = [...fileTools, fetchTool(options)];
  }

  private get files(): Files {
    return (this.opened ??= new Files(this.folders, this.options.editor));
  }

  instructions(onUnread?: (problem: Problem) => void): Promise<string> {
    return readInstructions(this.files, onUnread);
  }

  /** What may follow an `@`. `path` is absolute. */
  async complete(query: string, limit = 20): Promise<{ path: string; label: string; folder: boolean }[]> {
    const entries = completePath(await this.files.index.recentEntries(), query, limit);
    return entries.map(({ path, label, isFolder }) => ({ path, label, folder: isFolder }));
  }

  /** Call when files were created or deleted. */
  invalidate(): void {
    this.opened?.index.invalidate();
  }

  /** Whether read_file would read this very file unasked, so that it may be attached without the user choosing it. */
  async isOpenToModel(path: string): Promise<boolean> {
    try {
      const found = await this.files.findExact(path);
      return found !== undefined && !new Privacy().whyPrivate(found, this.files.quickText(found) ?? '');
    } catch {
      return false;
    }
  }

  /** For what the user chose, which may therefore be a private file. */
  attach(path: string, lines?: LineRange): Promise<Attachment> {
    return attachPath(this.files, path, lines);
  }

  async attachDiff(): Promise<Attachment> {
    return { label: 'git diff', text: await uncommittedChanges(this.files) };
  }

  /** For an address that the user typed, which may therefore be a private one. */
  async attachPage(address: string, signal: AbortSignal): Promise<Attachment> {
    const url = webAddress(address);
    return { label: url.href, text: await fetchTyped(url, this.options, signal) };
  }

  /** The file that a reference in an answer, such as `src/a.ts:12`, points at. */
  async locate(text: string): Promise<FileReference | undefined> {
    const { file, line } = splitPosition(text.trim());
    const found = await this.files.tryFind(file).catch(() => undefined);
    return found && !found.isFolder ? { path: pathOf(found), ...(line && { line }) } : undefined;
  }

  /** Takes a turn's edits in the order they were made, and undoes all or none. */
  undo(edits: AppliedEdit[]): Promise<void> {
    return undoEdits(this.files, edits);
  }
}
