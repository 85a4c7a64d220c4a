import type { Resource, ResourceTemplate } from '@modelcontextprotocol/sdk/types.js';
import { unescape } from 'node:querystring';
import { fail } from '../protocol/problem.ts';
import { summariseConfig, type Service } from './service.ts';

export const mimeType = 'application/json';

const FIXED: [uri: string, name: string, read: (service: Service) => Promise<object>][] = [
  ['model://list', 'All models', ({ models }) => models.list()],
  ['model://default', 'The default model', async ({ models }) => models.describe(await models.resolve())],
  ['config://summary', 'The config in use', summariseConfig],
  ['config://environment', "The server's variables", async ({ environment }) => environment.describe()],
];

export const RESOURCES: Resource[] = FIXED.map(([uri, name]) => ({ uri, name, mimeType }));
export const RESOURCE_TEMPLATES: ResourceTemplate[] = [{ uriTemplate: 'model://{name}', name: 'One model', mimeType }];

export async function readResource(service: Service, uri: string): Promise<object> {
  const read = FIXED.find(([known]) => known === uri)?.[2];
  if (read) return read(service);
  const name = /^model:\/\/(.+)$/.exec(uri)?.[1];
  if (!name) fail('unknown-resource', `There is no resource "${uri}".`, 'List the resources for those that exist.');
  return service.models.describe(await service.models.resolve(unescape(name)));
}
