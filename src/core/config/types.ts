import type { Problem } from '../../protocol/problem.ts';

/** Where an entry was written. */
export interface Origin {
  file: string;
  line?: number;
  /** `workspace` needs consent. A user's own server counts as such if it wants a sandbox or a workspace's env file. */
  scope: 'workspace' | 'user';
  /** What `${workspaceFolder}` and a relative `cwd` stand for. */
  folder: string;
}

export interface StdioTransport {
  type: 'stdio';
  command: string;
  args: string[];
  /** Laid over the host's whole environment; null unsets. */
  env: Record<string, string | null>;
  cwd: string;
}

export interface RemoteTransport {
  /** `http` is Streamable HTTP with fallback to SSE. */
  type: 'http' | 'sse' | 'websocket';
  url: string;
  headers: Record<string, string>;
  oauth?: { clientId?: string; clientSecret?: string; scopes?: string[]; clientMetadataUrl?: string };
}

export type Transport = StdioTransport | RemoteTransport;

export interface EnvFile {
  /** Absolute. */
  path: string;
  /** Set for a file in the workspace. It is read with the config, so that what runs is what the user was shown. */
  values?: Record<string, string>;
}

/** A question for the user, or an editor command that gives the answer. */
export type Input = Omit<InputRequest, 'server'> & { command?: string; args?: unknown };

export interface ServerConfig {
  /** Unique among all folders and profiles: the name, qualified only where it has to be. */
  id: string;
  name: string;
  description?: string;
  origin: Origin;
  /** Set when only that profile may see the server. */
  profile?: string;
  /** As written, with its variables: `resolveTransport` gives the one to start. */
  transport: Transport;
  disabled: boolean;
  includeTools?: string[];
  excludeTools?: string[];
  timeoutMs?: number;
  /** The `inputs` that it uses. */
  inputs?: Input[];
  envFile?: EnvFile;
  /** Where its `${{ secrets.X }}` were found in the workspace. */
  secretFiles?: EnvFile[];
  /** It asks for a sandbox, which Pannier does not have. */
  wantsSandbox?: boolean;
  /** Covers all that decides what runs. Trust, approvals and the cached tool list hang on it. */
  fingerprint: string;
}

/** A named model with its endpoint, options and servers. */
export interface Profile {
  name: string;
  model: string;
  description?: string;
  endpoint?: string;
  /** Ollama options. */
  options: Record<string, unknown>;
  origin: Origin;
  /** Covers the model, endpoint and options. */
  fingerprint: string;
  /** What `fingerprint` would be if the user had not overridden the endpoint. */
  writtenFingerprint?: string;
}

export interface Config {
  servers: ServerConfig[];
  profiles: Profile[];
  defaultProfile?: string;
  problems: Problem[];
  /** Every path that was looked at, present or not, for a front to watch. */
  files: string[];
}

export interface SecretStore {
  get(key: string): PromiseLike<string | undefined>;
  store(key: string, value: string): PromiseLike<void>;
  delete(key: string): PromiseLike<void>;
}

/** One of VS Code's `inputs`. */
export interface InputRequest {
  id: string;
  server: string;
  description: string;
  password: boolean;
  default?: string;
  options?: { label: string; value: string }[];
}

/** Something that a workspace's config wants, shown to the user before it happens. */
export interface TrustRequest {
  file: string;
  /** Each command line or address, whole, with the environment that goes with it. */
  lines: string[];
}

/** `source` is `pannier` or a server's id. */
export type Log = (source: string, line: string) => void;
