import path from 'node:path';
import { fail, type Problem, toProblem } from '../../protocol/problem.ts';
import { decodeConfig, readConfigBytes } from './config-file.ts';
import type { Field } from './field.ts';
import { entriesIn, isOwnConfig, isSharedFile, mentionsServers, serverLists } from './layout.ts';
import { parseConfig } from './parse.ts';
import type { Surroundings } from './placeholders.ts';
import { quoted } from './printable.ts';
import { hiveModels, readHiveProfile, readProvider } from './read-profiles.ts';
import { readServer, type ServerEntry } from './read-server.ts';
import { scopeOf, type Source } from './sources.ts';
import type { Config, Profile, ServerConfig } from './types.ts';

const MAX_ENTRIES = 1000;

/** What one file holds. */
export type FileConfig = Omit<Config, 'files'>;

/** Reads one file. A broken entry costs only itself, and keeps what it was `before`. */
class SourceReader {
  readonly config: FileConfig = { servers: [], profiles: [], problems: [] };

  constructor(
    private readonly source: Source,
    private readonly surroundings: Surroundings,
    private readonly before: FileConfig,
  ) {}

  async read(root: Field, mayBeForeign: boolean): Promise<void> {
    const hasProfiles = !mayBeForeign || isOwnConfig(root);
    const keys = mayBeForeign ? [] : root.members();
    const lists = serverLists(root, mayBeForeign);
    const entries = lists.flatMap(({ list, inputs }) => entriesIn(list, inputs));
    const models = hasProfiles ? hiveModels(root) : [];
    const provider = root.get('llmProvider');
    this.limit(models.length, root);
    if (hasProfiles && provider.present) {
      this.config.defaultProfile = this.addProfile(provider, () =>
        readProvider(provider, this.source, this.surroundings.env),
      )?.name;
    }
    for (const model of models) {
      const profile = this.addProfile(model, () => readHiveProfile(model, root, this.source, this.surroundings.env));
      if (profile) entries.push(...entriesIn(model.get('mcps'), root.get('inputs'), profile.name));
    }
    if (models.length > 0) this.readDefault(root.get('defaultModel'));
    this.limit(entries.length, root);
    for (const { inputs } of entries) this.limit(Array.isArray(inputs.value) ? inputs.value.length : 0, inputs);
    // Many servers may share one large env file or input.
    let room = (this.source.maxMegabytes ?? 1) * 4_000_000;
    for (const entry of entries) {
      room -= JSON.stringify((await this.addServer(entry)) ?? null).length;
      if (room < 0)
        root.fail(
          'With their env files and inputs, these servers are too large.',
          'Shorten those.',
          'config-too-large',
        );
    }
    this.applyGeminiLists(root.get('mcp'));

    const unknown = keys.find(
      ({ key, value }) => typeof value === 'object' && !/^(inputs|sandbox|models|llmProvider)$/i.test(key),
    );
    if (unknown && lists.length === 0 && models.length === 0 && !provider.present) {
      unknown.fail('This config has no "servers" or "mcpServers".', 'Put its servers under one of those keys.');
    }
  }

  private limit(count: number, root: Field): void {
    if (count <= MAX_ENTRIES) return;
    root.fail(
      `This file has more than ${MAX_ENTRIES} servers, profiles or inputs.`,
      'Remove some.',
      'config-too-large',
    );
  }

  private readDefault(field: Field): void {
    const name = field.optionalText()?.trim();
    if (name === undefined) return;
    const { profiles, problems } = this.config;
    const profile = profiles.find((other) => other.name === name) ?? profiles.find(({ model }) => model === name);
    if (profile) this.config.defaultProfile = profile.name;
    else problems.push(field.problem(`There is no profile called ${quoted(name)}.`, 'Use a name from "models".'));
  }

  private addProfile(field: Field, read: () => Profile): Profile | undefined {
    let profile: Profile | undefined;
    try {
      profile = read();
    } catch (error) {
      this.report(error);
      profile = this.before.profiles.find(({ name }) => name === field.get('name', 'model').value);
    }
    if (this.config.profiles.some(({ name }) => name === profile?.name)) {
      this.config.problems.push(field.problem('Another profile here has the same name.', 'Rename one of them.'));
      return undefined;
    }
    if (profile) this.config.profiles.push(profile);
    return profile;
  }

  private applyGeminiLists(settings: Field): void {
    const [allowed, excluded] = [settings.get('allowed').texts(), settings.get('excluded').texts()];
    for (const server of this.config.servers) {
      if (allowed?.includes(server.name) === false || excluded?.includes(server.name)) server.disabled = true;
    }
  }

  private async addServer(entry: ServerEntry): Promise<ServerConfig | undefined> {
    const { name, field, profile } = entry;
    const isSame = (other: { name: string; profile?: string }): boolean =>
      other.name === name && other.profile === profile;
    if (this.config.servers.some(isSame)) {
      this.config.problems.push(field.problem(`Two servers here are called ${quoted(name)}.`, 'Rename one of them.'));
      return undefined;
    }
    try {
      const server = await readServer(entry, this.source, this.surroundings);
      this.config.servers.push(server);
      const helper = field.get('headersHelper');
      if (helper.present && !server.disabled) {
        const message = `Pannier does not run "headersHelper", so ${quoted(name)} connects without those headers.`;
        this.config.problems.push(
          helper.problem(message, 'Put them in "headers", with ${env:NAME}.', 'config-unsupported'),
        );
      }
      return server;
    } catch (error) {
      // Switching a broken server off is a way to deal with it.
      if (field.get('disabled').value === true) return undefined;
      this.report(error);
      this.config.servers.push(...this.before.servers.filter(isSame));
      return undefined;
    }
  }

  private report(error: unknown): void {
    this.config.problems.push(problemIn(this.source.file, error));
  }
}

function problemIn(file: string, error: unknown): Problem {
  return { file, ...toProblem(error) };
}

/** Never throws: a file that cannot be read keeps all that it had `before`. */
export async function readSource(source: Source, surroundings: Surroundings, before: FileConfig): Promise<FileConfig> {
  const { file, kind, folder, maxMegabytes, overCount } = source;
  // A .code-workspace need not be in any of its folders.
  const home = kind === 'workspace' ? path.dirname(file) : folder;
  const mayBeForeign = kind !== 'explicit' && isSharedFile(file);
  const reader = new SourceReader(source, surroundings, before);
  let bytes: Buffer | undefined;
  try {
    if (overCount)
      fail('config-too-large', `Only the first ${overCount} files of this folder are read.`, 'Merge some.');
    const within = scopeOf(source) === 'workspace' ? [home, ...surroundings.folders] : undefined;
    bytes = await readConfigBytes(file, { within, maxMegabytes });
    if (bytes) await reader.read(await parseConfig(file, decodeConfig(file, bytes)), mayBeForeign);
    else if (kind === 'explicit') fail('config-not-found', 'This config file does not exist.', 'Check its path.');
    return reader.config;
  } catch (error) {
    const wasOurs = before.servers.length + before.profiles.length > 0;
    const quiet = mayBeForeign && !wasOurs && !(bytes && mentionsServers(bytes));
    return { ...before, problems: quiet ? [] : [problemIn(file, error)] };
  }
}
