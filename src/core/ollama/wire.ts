// Ollama's wire format. The types of the `ollama` package lack most of the fields that matter here.
import type { JsonObject, ToolDefinition } from '../../protocol/tools.ts';

export interface WireCall {
  id?: string;
  function: { name: string; arguments: unknown };
}

export interface Message {
  role: 'system' | 'user' | 'assistant' | 'tool';
  content: string;
  thinking?: string;
  images?: string[];
  tool_calls?: WireCall[];
  tool_name?: string;
  tool_call_id?: string;
}

export interface WireTool {
  type: 'function';
  function: ToolDefinition;
}

export interface ChatRequest {
  model: string;
  messages: Message[];
  tools?: WireTool[];
  format?: JsonObject;
  think?: boolean | string;
  options?: JsonObject;
  keep_alive?: number | string;
  logprobs?: boolean;
  truncate?: boolean;
  shift?: boolean;
  _debug_render_only?: boolean;
}

export interface ChatChunk {
  message?: Partial<Message>;
  logprobs?: { token: string }[];
  done?: boolean;
  done_reason?: string;
  prompt_eval_count?: number;
  prompt_eval_cached_count?: number;
  prompt_eval_duration?: number;
  eval_count?: number;
  eval_duration?: number;
  _debug_info?: { rendered_template?: string };
}

export interface InstalledModel {
  name: string;
  digest?: string;
  capabilities?: string[];
  size?: number;
  remote_host?: string;
  details?: { parameter_size?: string };
}

export interface LoadedModel {
  name: string;
  size?: number;
  size_vram?: number;
  context_length?: number;
}

export interface ShownModel {
  capabilities?: string[];
  template?: string;
  modelfile?: string;
  parameters?: string;
  system?: string;
  remote_host?: string;
  model_info?: JsonObject;
  thinking?: { values?: (string | boolean)[] };
}

export function toWireTool(definition: ToolDefinition): WireTool {
  return { type: 'function', function: definition };
}
