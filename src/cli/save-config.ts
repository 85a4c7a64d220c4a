import { decodeConfig, readConfigBytes } from '../core/config/config-file.ts';
import { saveProvider } from '../core/config/edit.ts';
import { Marks } from '../core/config/marks.ts';
import { parseConfig } from '../core/config/parse.ts';
import { readProvider } from '../core/config/read-profiles.ts';
import type { Profile } from '../core/config/types.ts';
import type { Host } from '../core/host.ts';
import { fail } from '../protocol/problem.ts';
import type { Options } from './options.ts';
import type { Screen } from './screen.ts';
import { DEFAULT_CONFIG, resolvePath, sourcesFrom } from './settings.ts';

/** `--save-config`. */
export async function saveConfig(options: Options, host: Host, screen: Screen): Promise<void> {
  const { config, model, ollamaUrl } = options;
  if (!model && !ollamaUrl)
    fail('nothing-to-save', '--save-config has nothing to save.', 'Add --model or --ollama-url.');
  const file = resolvePath(config ?? DEFAULT_CONFIG);
  const { env = {} } = sourcesFrom(options);
  const before = await providerIn(file, env);
  await saveProvider(file, { model, url: ollamaUrl });
  screen.progress(`Saved to ${file}.`);
  const after = await providerIn(file, env);
  if (typeof after === 'string' || before === 'broken') return;
  // Not the host's, which saves nothing under --trust.
  const trust = new Marks(host.trust.folder);
  // A new entry holds only what the user typed. One that was there may name an address that they have not seen.
  for (const kind of ['fingerprint', 'writtenFingerprint'] as const) {
    const [was, is] = [before === 'absent' ? undefined : before[kind], after[kind]];
    if (is && (before === 'absent' || (was && trust.has(was)))) await trust.add(is, `Send chats to ${after.model}`);
  }
}

async function providerIn(file: string, env: NodeJS.ProcessEnv): Promise<Profile | 'absent' | 'broken'> {
  try {
    const bytes = await readConfigBytes(file);
    const field = bytes && (await parseConfig(file, decodeConfig(file, bytes))).get('llmProvider');
    return field?.present ? readProvider(field, { file, kind: 'workspace', folder: process.cwd() }, env) : 'absent';
  } catch {
    // Saving or loading it names the cause.
    return 'broken';
  }
}
