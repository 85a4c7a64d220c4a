import type { JsonObject } from '../protocol/tools.ts';
import type { Thinking } from './ollama/model.ts';

/** What a front's settings or flags decide. Each is read again for every turn. */
export interface Settings {
  ollamaUrl?: string;
  /** The address comes from the workspace, so the user is asked before it is used. */
  ollamaUrlFromWorkspace?: boolean;
  /** A model or a profile. */
  model?: string;
  /** Consent to a cloud model that was given elsewhere does not cover a workspace's choice of it. */
  modelFromWorkspace?: boolean;
  temperature?: number;
  window?: number;
  thinking?: Thinking;
  systemPrompt?: string;
  maxSteps?: number;
  messageWindow?: number;
  shareRoots?: boolean;
  /** Ollama options, over those of a profile. */
  options?: JsonObject;
}
