import { estimateTokens } from '../../../src/core/ollama/tokens.ts';
import type { Candidate } from '../../../src/core/tools/selection/candidate.ts';
import type { SelectionQuery, ToolSelector } from '../../../src/core/tools/selection/selector.ts';

export const signal = new AbortController().signal;

/** `required` holds each parameter's description. */
export function tool(server: string, name: string, description: string, required = {}): Candidate {
  const entries = Object.entries(required).map(([key, text]) => [key, { type: 'string', description: text }]);
  const parameters = { type: 'object', properties: Object.fromEntries(entries), required: Object.keys(required) };
  const definition = { name, description, parameters };
  const tokens = estimateTokens(JSON.stringify(definition)) + 8;
  return { definition, tokens, server, about: '', originalName: name, fullDescription: description };
}

export async function offered(selector: ToolSelector, text: string, more: Partial<SelectionQuery> = {}) {
  const { candidates } = await selector.select({ text, earlierTexts: [], lastUsed: [], ...more }, signal);
  return candidates.map(({ definition }) => definition.name);
}

const path = { path: '' };

export const TOOLS = [
  tool('disk', 'old_read_file', 'Read a file as text. DEPRECATED: use read_text_file.', path),
  tool('disk', 'read_text_file', 'Read a file as text.', path),
  tool('disk', 'read_media_file', 'Read an image or audio file.', path),
  tool('disk', 'write_file', 'Create or overwrite a file.', { ...path, content: '' }),
  tool('disk', 'move_file', 'Move or rename a file.', { source: '', destination: '' }),
  tool('disk', 'file_info', 'Get the size and times of a file.', path),
  tool('disk', 'createDirectory', 'Create a directory.', path),
  tool('web', 'navigate', 'Navigate the browser to a URL.', { url: '' }),
  tool('web', 'click', 'Click an element.', { ref: 'Element from the page snapshot' }),
  tool('web', 'snapshot', 'Capture the accessibility tree.'),
  tool('web', 'screenshot', 'Take a screenshot of the page.'),
  tool('tracker', 'create_issue', 'Create an issue in a repository.', { repo: '', title: '' }),
  tool('tracker', 'merge_pull_request', 'Merge a pull request.', { repo: '', number: '' }),
  tool('tracker', 'list_deprecated', 'List deprecated packages.'),
  tool('chatter', 'post_message', 'Post a message.', { channel_id: '', text: '' }),
  tool('chatter', 'list_channels', 'List channels.'),
  tool('handbook', 'pick-library', 'Turns a name into an identifier.', { name: '' }),
  tool('handbook', 'query-docs', "Query documentation. Call 'pick-library' first.", { libraryId: '' }),
  tool('sky', 'get_forecast', 'Get the weather forecast.', { city: '' }),
  tool('rail', 'chaxun', '查询火车余票信息'),
];
