import { existsSync } from 'node:fs';
import type { Config } from '../core/config/types.ts';
import { Host } from '../core/host.ts';
import { fail, formatProblem, ProblemError } from '../protocol/problem.ts';
import type { ClientPrompts } from './client-prompts.ts';
import { Environment } from './environment.ts';
import type { ServeOptions } from './options.ts';
import { ServedModels } from './served-models.ts';
import { Sessions } from './sessions.ts';

/** All that the tools and resources work with. */
export interface Service {
  host: Host;
  config: Config;
  environment: Environment;
  models: ServedModels;
  sessions: Sessions;
  prompts: ClientPrompts;
  options: ServeOptions;
}

/** Fails rather than fall back to the installed models when the config is untrusted, missing or unreadable. */
export async function openService(options: ServeOptions, prompts: ClientPrompts): Promise<Service> {
  const environment = new Environment(options);
  const { variables } = environment;
  const settings = { ...options.settings };
  const host = new Host({
    sources: () => ({
      folders: options.folders,
      searchFolders: false,
      [environment.configWasFound ? 'workspaceFiles' : 'explicitFiles']: variables.MCP_CONFIG_PATH
        ? [variables.MCP_CONFIG_PATH]
        : [],
      env: { ...process.env, ...variables },
    }),
    settings: () => ({ ...settings, ollamaUrl: variables.OLLAMA_ENDPOINT }),
    prompts,
    log: (source, line) => environment.debug && options.log(`[${source}] ${line}`),
    folders: options.folders,
    store: 'serve',
    allowPrivateHosts: options.allowPrivateHosts ?? false,
    rememberTrust: !options.trust,
  });
  await environment.read();
  await environment.adopt(host.trust, prompts);
  const file = variables.MCP_CONFIG_PATH;
  if (file && !existsSync(file)) fail('config-not-found', 'This config does not exist.', 'Correct its path.', { file });
  const config = await host.config();
  const [broken] = config.problems;
  if (broken && config.profiles.length === 0) throw new ProblemError(broken);
  for (const problem of config.problems) options.log(formatProblem(problem));
  // Else a server's sampling would go to the best installed model, which may not be served.
  settings.model ||= config.defaultProfile ?? config.profiles[0]?.name;
  const models = new ServedModels(host, config, settings.model);
  return { host, config, environment, models, sessions: new Sessions(host), prompts, options };
}

export async function summariseConfig({ host, config, environment, models, options }: Service): Promise<object> {
  return {
    configFile: environment.variables.MCP_CONFIG_PATH ?? null,
    defaultModel: await models.resolve(),
    models: await models.names(),
    servers: host.servers.statuses().map(({ name, profile, summary, enabled, state }) => ({
      name,
      model: profile,
      summary,
      enabled,
      state: state.kind,
    })),
    root: options.folders[0] ?? null,
    problems: config.problems,
  };
}
