// The client that the conformance suite runs: Pannier's Supervisor on an mcp.json, using all that the server offers.
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { findHome } from '../src/core/config/home.ts';
import { loadConfig } from '../src/core/config/load.ts';
import { Marks } from '../src/core/config/marks.ts';
import { fileSecretStore, Redactor } from '../src/core/config/secrets.ts';
import { Supervisor } from '../src/core/mcp/supervisor.ts';
import type { ServerTool } from '../src/core/mcp/types.ts';
import { formatProblem, toProblem } from '../src/protocol/problem.ts';
import type { JsonObject } from '../src/protocol/tools.ts';

interface Scenario {
  client_id?: string;
  client_secret?: string;
  toolCalls?: { name: string; arguments: JsonObject }[];
}

/** The suite expects this client id from any client that has a metadata document. It is never fetched. */
const CLIENT_METADATA_URL = 'https://conformance-test.local/client-metadata.json';
const EXAMPLES: JsonObject = { number: 2, integer: 2, boolean: true, array: [], object: {} };

function exampleCall({ name, inputSchema }: ServerTool): { name: string; arguments: JsonObject } {
  const properties = Object.entries((inputSchema.properties ?? {}) as Record<string, { type?: string }>);
  return {
    name,
    arguments: Object.fromEntries(properties.map(([key, { type = '' }]) => [key, EXAMPLES[type] ?? 'a'])),
  };
}

const scenario = JSON.parse(process.env.MCP_CONFORMANCE_CONTEXT ?? '{}') as Scenario;
const folder = await mkdtemp(path.join(tmpdir(), 'pannier-conformance-'));
const home = findHome({ PANNIER_HOME: folder });
const file = path.join(folder, 'mcp.json');
const oauth = {
  clientId: scenario.client_id,
  clientSecret: scenario.client_secret,
  clientMetadataUrl: CLIENT_METADATA_URL,
};
await writeFile(file, JSON.stringify({ servers: { suite: { url: process.argv.at(-1), oauth } } }));

const supervisor = new Supervisor({
  home,
  variables: { folders: [], env: {}, secrets: fileSecretStore(home), redactor: new Redactor() },
  trust: new Marks(path.join(folder, 'trust')),
  switches: new Marks(path.join(folder, 'switches')),
  log: (_source, line) => console.error(line),
  roots: () => [folder],
  sample: async () => ({ text: 'A sample.', model: 'none' }),
  prompts: {
    elicit: async () => ({ action: 'accept', content: {} }),
    // Plays the browser: the suite's sign-in page redirects straight back.
    openSignIn: async (_server, url) => (await fetch(url)).ok,
  },
});

try {
  const { servers } = await loadConfig({ folders: [], searchFolders: false, explicitFiles: [file] });
  await supervisor.configure(servers);
  await supervisor.startAll();
  const [status] = supervisor.statuses();
  if (status?.state.kind !== 'ready') throw new Error(JSON.stringify(status?.state));

  const tools = (await supervisor.listTools({ start: false })).flatMap((server) => server.tools);
  const options = { signal: new AbortController().signal, onProgress: console.error };
  for (const call of scenario.toolCalls ?? tools.map(exampleCall)) {
    const tool = tools.find(({ name }) => name === call.name);
    if (tool) console.log(await supervisor.callTool(tool, call.arguments, options));
  }
  for (const { name } of status.prompts) await supervisor.getPrompt(status.id, name, {});
  for (const { uri, template } of status.resources) if (!template) await supervisor.readResource(status.id, uri);
} catch (error) {
  console.error(formatProblem(toProblem(error)));
  process.exitCode = 1;
} finally {
  await supervisor.dispose();
  await rm(folder, { recursive: true, force: true });
}
