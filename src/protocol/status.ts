import type { Problem } from './problem.ts';

export interface ModelSummary {
  /** An Ollama model's name, or a profile's. */
  name: string;
  /** Set for a profile: the Ollama model behind it. */
  profileOf?: string;
  description?: string;
  bytes?: number;
  parameters?: string;
  tools: boolean;
  vision: boolean;
  thinking: boolean;
  loaded: boolean;
  /** Runs on Ollama's servers, not on this machine. */
  cloud: boolean;
}

export interface ChatSummary {
  id: string;
  title: string;
  updatedAt: string;
}

export type ServerState =
  | { kind: 'untrusted' }
  | { kind: 'stopped' }
  | { kind: 'starting' }
  | { kind: 'ready' }
  | { kind: 'failed'; problem: Problem };

export interface PromptSummary {
  name: string;
  description?: string;
  arguments: { name: string; description?: string; required?: boolean }[];
}

export interface ResourceSummary {
  /** A URI, or a URI template. */
  uri: string;
  name: string;
  description?: string;
  template: boolean;
}

export interface ServerStatus {
  id: string;
  name: string;
  state: ServerState;
  /** False when its config or the user switched it off. */
  enabled: boolean;
  file: string;
  line?: number;
  /** The command line or URL, without secrets. */
  summary: string;
  profile?: string;
  /** From the running server or the cache; empty when it has never run. */
  tools: { name: string; description: string; enabled: boolean }[];
  prompts: PromptSummary[];
  resources: ResourceSummary[];
}

/** One line of "Check setup". */
export interface SetupCheck {
  title: string;
  /** What was found, when it passed. */
  found?: string;
  problem?: Problem;
}
