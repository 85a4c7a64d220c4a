import path from 'node:path';
import envPaths from 'env-paths';

export interface Home {
  /** Chats, trust, approvals and the user's own config. */
  data: string;
  /** What can be made again. */
  cache: string;
}

/** The platform's usual folders, or all under `PANNIER_HOME`. Creates nothing. */
export function findHome(env: NodeJS.ProcessEnv = process.env): Home {
  if (env.PANNIER_HOME) {
    return { data: path.resolve(env.PANNIER_HOME), cache: path.resolve(env.PANNIER_HOME, 'cache') };
  }
  const { data, cache } = envPaths('pannier', { suffix: '' });
  return { data, cache };
}

/** Servers and profiles that the user wants in every workspace. */
export function userConfigFile(home: Home): string {
  return path.join(home.data, 'mcp.json');
}
