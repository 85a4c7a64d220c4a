import type { PromptSummary, ResourceSummary } from '../../protocol/status.ts';
import type { JsonObject } from '../../protocol/tools.ts';
import type { Home } from '../config/home.ts';
import type { Marks } from '../config/marks.ts';
import type { Log, ServerConfig, TrustRequest } from '../config/types.ts';
import type { VariableContext } from '../config/variables.ts';

/** Set in the environment of every server that Pannier starts, so that `pannier serve` can refuse to be one. */
export const STARTED_BY_PANNIER = 'PANNIER_MCP_CHILD';

export interface ListedTool {
  name: string;
  title?: string;
  description: string;
  inputSchema: JsonObject;
  annotations?: { readOnlyHint?: boolean; openWorldHint?: boolean; destructiveHint?: boolean };
}

export interface ServerTool extends ListedTool {
  server: ServerConfig;
}

export interface ServerTools {
  server: ServerConfig;
  /** What the server is for, in a few words; may be empty. */
  about: string;
  tools: ServerTool[];
}

/** All that a server offers. */
export interface Listing {
  about: string;
  tools: ListedTool[];
  prompts: PromptSummary[];
  resources: ResourceSummary[];
}

/** A form when it has a `schema`, else a page to open. */
export interface ElicitationRequest {
  server: string;
  message: string;
  schema?: JsonObject;
  url?: string;
}

export type ElicitationAnswer = { action: 'accept'; content?: JsonObject } | { action: 'decline' | 'cancel' };

export interface SamplingRequest {
  server: string;
  system?: string;
  messages: { role: 'user' | 'assistant'; text: string }[];
  maxTokens: number;
}

/** With nobody to ask, the answer is no. */
export interface ServerPrompts {
  askTrust?(requests: TrustRequest[]): Promise<boolean>;
  elicit?(request: ElicitationRequest, signal: AbortSignal): Promise<ElicitationAnswer>;
  /** Shows the address and opens it in the browser; false when the user declines. */
  openSignIn?(server: string, url: string): Promise<boolean>;
}

export interface SupervisorOptions {
  home: Home;
  variables: VariableContext;
  trust: Marks;
  switches: Marks;
  log: Log;
  prompts: ServerPrompts;
  /** Folders to tell servers about: none unless the user opted in. */
  roots(): string[];
  sample?(request: SamplingRequest, signal: AbortSignal): Promise<{ text: string; model: string }>;
}

export interface CallOptions {
  signal: AbortSignal;
  onProgress(message: string): void;
}

/** What the parts of one connection share. */
export interface ConnectionContext {
  server: ServerConfig;
  options: SupervisorOptions;
  /** Aborted when the server is to stop. */
  signal: AbortSignal;
  log(line: string): void;
  redact(text: string): string;
  onListing(change: Partial<Listing>): void;
}
