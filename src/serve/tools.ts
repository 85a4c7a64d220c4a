import type { Tool } from '@modelcontextprotocol/sdk/types.js';
import * as z from 'zod';
import { fail } from '../protocol/problem.ts';
import { queryModel, testModel, type Call } from './query.ts';
import { summariseConfig, type Service } from './service.ts';

interface ServedTool {
  definition: Tool;
  run(service: Service, args: unknown, call: Call): Promise<object>;
}

const READS = { readOnlyHint: true, openWorldHint: false };
const ADDS = { destructiveHint: false, openWorldHint: false };
const DELETES = { destructiveHint: true, openWorldHint: false };
const RUNS_TOOLS = { openWorldHint: true };

function tool<Shape extends z.ZodRawShape>(
  name: string,
  description: string,
  annotations: Tool['annotations'],
  shape: Shape,
  run: (service: Service, args: z.output<z.ZodObject<Shape>>, call: Call) => Promise<object>,
): ServedTool {
  // Strict, so that a misspelt `sessionId` is an error and not a chat with no memory.
  const schema = z.strictObject(shape);
  const inputSchema = z.toJSONSchema(schema, { target: 'draft-7' }) as Tool['inputSchema'];
  return {
    definition: { name, description, annotations, inputSchema },
    async run(service, args, call) {
      const given = Object.entries(args ?? {}).filter(([, value]) => value !== null);
      const { data, error } = schema.safeParse(Object.fromEntries(given));
      if (data) return run(service, data, call);
      const faults = error?.issues.map(({ path, message }) => [...path, message].join(': ')).join('; ');
      return fail(
        'invalid-arguments',
        `The arguments of ${name} are wrong: ${faults}.`,
        'Correct them and call again.',
      );
    },
  };
}

const text = (description: string): z.ZodString => z.string().regex(/\S/, 'must not be empty').describe(description);
const model = text('A name from list_models');
const sessionId = text('From create_session, list_sessions or query_model');

const TOOLS: ServedTool[] = [
  tool(
    'query_model',
    'Ask a local model, which can use the tools of its own MCP servers. "/fetch URL" and "/readfile PATH" give a summary.',
    RUNS_TOOLS,
    {
      prompt: text('What to ask'),
      model: z.string().describe("A name from list_models; else the session's model, else the default").optional(),
      sessionId: z.string().describe('Go on with this session').optional(),
      createSession: z.boolean().describe('Keep this exchange as a new session').optional(),
    },
    queryModel,
  ),
  tool(
    'test_model',
    'Check that a model answers and that its MCP servers start.',
    ADDS,
    { model },
    (service, args, call) => testModel(service, args.model, call),
  ),
  tool('get_model_info', "A model's settings, abilities and servers.", READS, { model }, async ({ models }, args) =>
    models.describe(await models.resolve(args.model)),
  ),
  tool('list_models', 'The models that can be asked.', READS, {}, ({ models }) => models.list()),
  tool('get_config_summary', 'The config in use: its models, servers and problems.', READS, {}, summariseConfig),
  tool('get_loading_status', 'Which models are in memory, and how preloading went.', READS, {}, ({ models }) =>
    models.loadingStatus(),
  ),
  tool(
    'create_session',
    'Start a conversation that a model remembers across queries.',
    ADDS,
    { modelName: model, title: text('What to call it') },
    async ({ models, sessions }, args) => sessions.create(await models.resolve(args.modelName), args.title),
  ),
  tool('list_sessions', 'All sessions, newest first.', READS, {}, async ({ sessions }) => ({
    sessions: await sessions.list(),
  })),
  tool('get_session', "A session's messages.", READS, { sessionId }, ({ sessions }, args) =>
    sessions.read(args.sessionId),
  ),
  tool('delete_session', 'Delete one session.', DELETES, { sessionId }, async ({ sessions }, args) =>
    sessions.delete([await sessions.find(args.sessionId)]),
  ),
  tool('clear_sessions', 'Delete all sessions.', DELETES, {}, async ({ sessions }) =>
    sessions.delete(await sessions.list()),
  ),
];

export const TOOL_DEFINITIONS = TOOLS.map(({ definition }) => definition);

export function findTool(name: string): ServedTool {
  const found = TOOLS.find(({ definition }) => definition.name === name);
  return found ?? fail('unknown-tool', `There is no tool "${name}".`, 'List the tools for those that exist.');
}
