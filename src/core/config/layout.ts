import path from 'node:path';
import { isObject } from '../../protocol/tools.ts';
import type { Field } from './field.ts';
import type { ServerEntry } from './read-server.ts';
import { addressOf } from './read-transport.ts';

const OWN_KEY = /"(mcp(\.servers)?|mcp_?servers|llmProvider|globalEndpoint|mcps)"/i;

/** Files that hold other settings too, or may be another program's altogether. */
export function isSharedFile(file: string): boolean {
  return /^(config\.json|settings\.json|.*\.code-workspace)$/i.test(path.basename(file));
}

/** For a shared file that cannot be parsed: whether that is any of Pannier's business. NULs are UTF-16's. */
export function mentionsServers(bytes: Buffer): boolean {
  return OWN_KEY.test(bytes.toString('latin1').replaceAll('\0', ''));
}

function looksLikeServer(field: Field): boolean {
  return field.get('command').present || addressOf(field).present;
}

/** Plenty of programs have `servers` or `models` in a config.json, so those words alone say nothing. */
export function isOwnConfig(root: Field): boolean {
  const provider = root.get('llmProvider');
  if (
    root.get('mcpServers').present ||
    (provider.get('type', 'url', 'parameters').present && provider.get('model').present)
  )
    return true;
  const models = Array.isArray(root.get('models').value) ? root.get('models').items() : [];
  const hive = root.get('globalEndpoint', 'defaultModel').present;
  return models.some(
    (model) => model.get('mcps').present || (hive && model.get('name').present && model.get('model').present),
  );
}

/** Servers by name, or in a list where each has a `name`. */
export function entriesIn(list: Field, inputs: Field, profile?: string): ServerEntry[] {
  if (Array.isArray(list.value)) {
    return list.items().map((field) => {
      const name = field.get('name').value ?? '';
      return { name: typeof name === 'object' ? '' : String(name).trim(), field, inputs, profile };
    });
  }
  const isComment = ({ key, value }: Field): boolean => typeof value === 'string' && /^(\/\/|[_$#])/.test(key);
  return list.members().flatMap((field) => (isComment(field) ? [] : [{ name: field.key, field, inputs, profile }]));
}

/** Each place in a file where some host keeps its servers, with the `inputs` that go with it. */
export function serverLists(root: Field, mayBeForeign: boolean): { list: Field; inputs: Field }[] {
  const lists = [{ list: root.get('mcpServers'), inputs: root.get('inputs') }];
  if (!mayBeForeign) lists.unshift({ list: root.get('servers'), inputs: root.get('inputs') });
  for (const settings of [root, root.get('settings')]) {
    lists.push({ list: settings.get('mcp').get('servers'), inputs: settings.get('mcp').get('inputs') });
    lists.push({ list: settings.get('mcp.servers'), inputs: settings.get('mcp.inputs') });
  }
  const found = lists.filter(({ list }) => list.value !== undefined);
  // Claude Code's plugins leave the outer key out.
  const bare =
    !mayBeForeign && isObject(root.value) && root.members().length > 0 && root.members().every(looksLikeServer);
  return found.length === 0 && bare && !root.get('llmProvider').present
    ? [{ list: root, inputs: root.get('inputs') }]
    : found;
}
