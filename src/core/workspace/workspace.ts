import { Files, type EditorFiles } from './files.ts';
import { listTool } from './list-tool.ts';
import { readTool } from './read-tool.ts';
import { searchTool } from './search/search-tool.ts';
import type { BuiltinTool } from './tool.ts';

export type { EditorFiles };

export interface WorkspaceOptions {
  folders: string[];
  editor?: EditorFiles;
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
    this.tools = [readTool(files), listTool(files), searchTool(files)];
  }

  private get files(): Files {
    return (this.opened ??= new Files(this.folders, this.options.editor));
  }

  /** Call when files were created or deleted. */
  invalidate(): void {
    this.opened?.index.invalidate();
  }
}
