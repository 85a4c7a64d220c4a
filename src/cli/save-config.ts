import { existsSync } from 'node:fs';
import { saveProvider } from '../core/config/edit.ts';
import type { Host } from '../core/host.ts';
import { fail } from '../protocol/problem.ts';
import type { Options } from './options.ts';
import type { Screen } from './screen.ts';
import { DEFAULT_CONFIG, resolvePath } from './settings.ts';

/** `--save-config`. */
export async function saveConfig({ config, model, ollamaUrl }: Options, host: Host, screen: Screen): Promise<void> {
  if (!model && !ollamaUrl)
    fail('nothing-to-save', '--save-config has nothing to save.', 'Add --model or --ollama-url.');
  const file = resolvePath(config ?? DEFAULT_CONFIG);
  const isNew = !existsSync(file);
  await saveProvider(file, { model, url: ollamaUrl });
  screen.progress(`Saved to ${file}.`);
  // A new file holds only what the user typed. One that was there may name an address that they have not seen.
  const profile = isNew && (await host.reloadConfig()).profiles.find(({ origin }) => origin.file === file);
  if (profile) await host.trust.add(profile.fingerprint, `Send chats to ${profile.model}`);
}
