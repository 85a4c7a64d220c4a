import type { EditPreview, JsonObject, ToolOutput } from '../../protocol/tools.ts';

export interface CallContext {
  signal: AbortSignal;
  /** All that the user has typed in this chat. A file or address named here needs no further consent. */
  userTexts: string[];
  /** The size of result that suits the model's window. A tool that can page keeps to it and says how to go on. */
  maxChars: number;
}

export interface ApprovalNeed {
  reason: string;
  /** What "for this chat" and "always" would cover, such as a host. Absent when the call must ask every time. */
  scope?: string;
  edit?: EditPreview;
}

export interface PreparedCall {
  approval?: ApprovalNeed;
  run(): Promise<ToolOutput>;
}

export interface BuiltinTool {
  name: string;
  description: string;
  inputSchema: JsonObject;
  readOnly: boolean;
  /** Whether to offer it for this message. Absent for a tool that is always offered. */
  wantedFor?(text: string): boolean;
  /** Changes nothing and sends nothing. Refuses with a `ProblemError`, whose text the model reads. */
  prepare(args: JsonObject, context: CallContext): Promise<PreparedCall>;
}
