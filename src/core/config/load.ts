import path from 'node:path';
import { isInside } from './paths.ts';
import { type FileConfig, readSource } from './read-source.ts';
import { type ConfigSources, CONTINUE_FOLDER, listSources, type Source } from './sources.ts';
import type { Config, Profile, ServerConfig } from './types.ts';

export type { ConfigSources };

interface Loaded extends FileConfig {
  source: Source;
}

function entriesFrom(file: string, previous: Config | undefined): FileConfig {
  const profiles = previous?.profiles.filter(({ origin }) => origin.file === file) ?? [];
  return {
    servers: previous?.servers.filter(({ origin }) => origin.file === file) ?? [],
    profiles,
    defaultProfile: profiles.find(({ name }) => name === previous?.defaultProfile)?.name,
    problems: [],
  };
}

/** The first file to use a name keeps it, but the folders of a workspace do not compete with each other. */
function pickServers(files: Loaded[], profiles: Map<string, Profile>): ServerConfig[] {
  const claims = new Map<string, Source[]>();
  const competes = (a: Source, b: Source): boolean =>
    a.kind !== 'folder' || b.kind !== 'folder' || a.folder === b.folder;
  return files.flatMap(({ source, servers }) =>
    servers.filter(({ name, profile }) => {
      if (profile !== undefined) return profiles.get(profile)?.origin.file === source.file;
      const earlier = claims.get(name) ?? [];
      claims.set(name, [...earlier, source]);
      return !earlier.some((other) => competes(other, source));
    }),
  );
}

function withIds(servers: ServerConfig[]): ServerConfig[] {
  const counts = new Map<string, number>();
  for (const { name } of servers) counts.set(name, (counts.get(name) ?? 0) + 1);
  const taken = new Set(counts.keys());
  return servers.map((server) => {
    if (counts.get(server.name) === 1) return { ...server, id: server.name };
    const qualified = `${server.profile ?? path.basename(server.origin.folder)}/${server.name}`;
    let id = qualified;
    for (let number = 2; taken.has(id); number++) id = `${qualified}-${number}`;
    taken.add(id);
    return { ...server, id };
  });
}

/** Starts nothing, asks nothing and never throws. What no longer parses keeps its entries from `previous`. */
export async function loadConfig(sources: ConfigSources, previous?: Config): Promise<Config> {
  const { folders, env = process.env, searchFolders = true } = sources;
  const files: Loaded[] = await Promise.all(
    (await listSources(sources)).map(async (source) => ({
      source,
      ...(await readSource(source, { folders, env }, entriesFrom(source.file, previous))),
    })),
  );
  const profiles = new Map<string, Profile>();
  for (const profile of files.flatMap((file) => file.profiles)) {
    if (!profiles.has(profile.name)) profiles.set(profile.name, profile);
  }
  const servers = withIds(pickServers(files, profiles));
  const envFiles = servers.flatMap(({ envFile, secretFiles = [] }) => [...(envFile ? [envFile] : []), ...secretFiles]);
  const watched = [
    ...files.map(({ source }) => source.file),
    ...(searchFolders ? folders.map((folder) => path.join(folder, CONTINUE_FOLDER)) : []),
    ...envFiles.map((file) => file.path).filter((file) => isInside(file, folders)),
  ];
  return {
    servers,
    profiles: [...profiles.values()],
    defaultProfile: files.find((file) => file.defaultProfile)?.defaultProfile,
    problems: files.flatMap((file) => file.problems),
    files: [...new Set(watched)],
  };
}
