export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** A tool as the model sees it: its unique name and its lowered schema. */
export interface ToolDefinition {
  name: string;
  description: string;
  parameters: JsonObject;
}

export interface ToolCall {
  id: string;
  name: string;
  /** Final, after repair. */
  arguments: JsonObject;
  /** Absent for a built-in tool. */
  server?: string;
  /** What was repaired, a short phrase each. */
  repairs?: string[];
}

export interface Image {
  mimeType: string;
  /** Bare base64. */
  data: string;
}

export interface FileReference {
  /** Absolute. */
  path: string;
  line?: number;
}

/** A change to one file, as text, for a diff. */
export interface EditPreview {
  /** Absolute. */
  path: string;
  /** Absent for a new file. */
  before?: string;
  after: string;
}

/** What undo needs: the earlier bytes, and proof that nothing has changed the file since. */
export interface AppliedEdit {
  /** Absolute. */
  path: string;
  /** Base64; absent when the edit created the file. */
  before?: string;
  afterSha256: string;
}

export interface ToolOutput {
  text: string;
  isError?: boolean;
  images?: Image[];
  references?: FileReference[];
  edit?: AppliedEdit;
}

export type Decision = 'once' | 'chat' | 'always' | 'deny';

export interface ApprovalRequest {
  call: ToolCall;
  /** One sentence on why this call asks. */
  reason: string;
  /** The answers on offer: a call that must always ask has only `once` and `deny`. */
  choices: Decision[];
  edit?: EditPreview;
}
