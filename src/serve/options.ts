import type { Settings } from '../core/settings.ts';
import type { ApprovalRequest } from '../protocol/tools.ts';

export interface ServeOptions {
  /** Absolute: from `--config`, else from `MCP_CONFIG_PATH` in the process's own environment. */
  config?: string;
  /** For the built-in file tools. Empty unless `--root` names one, since clients start servers in any folder. */
  folders: string[];
  settings: Settings;
  trust?: boolean;
  yes?: boolean;
  debug?: boolean;
  preload?: boolean;
  singleTurn?: boolean;
  allowPrivateHosts?: boolean;
  signal: AbortSignal;
  log(line: string): void;
  /** Whether `--yes` or `--allow` covers the call. */
  isAllowed(request: ApprovalRequest): boolean;
  describeApproval(request: ApprovalRequest): Promise<string>;
}
