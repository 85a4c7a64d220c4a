import type { Chat, SendOptions } from '../core/chat/chat.ts';
import { Host } from '../core/host.ts';
import type { Settings } from '../core/settings.ts';
import { ProblemError } from '../protocol/problem.ts';
import { arrangeConsent } from './consent.ts';
import type { Keyboard } from './keyboard.ts';
import type { Lifetime } from './lifetime.ts';
import type { Options } from './options.ts';
import type { Screen } from './screen.ts';
import { resolvePath, resolveRoot, settingsFrom, sourcesFrom } from './settings.ts';

/** What every command of the terminal works with. */
export interface Terminal {
  host: Host;
  options: Options;
  /** The host reads these afresh each time, so a chat can change them. */
  settings: Settings;
  screen: Screen;
  lifetime: Lifetime;
  /** Absent when there is nobody to ask. */
  keyboard?: Keyboard;
  sending: SendOptions;
}

export async function openTerminal(options: Options, screen: Screen, lifetime: Lifetime): Promise<Terminal> {
  const stdinIsData = options.prompt === '-' || options.stdin;
  const attended = process.stdin.isTTY && process.stderr.isTTY && !stdinIsData && !options.unattended;
  const keyboard = attended ? new (await import('./keyboard.ts')).Keyboard(screen, lifetime.signal) : undefined;
  const { prompts, approve } = await arrangeConsent(options, screen, keyboard);
  const settings = settingsFrom(options);
  const folders = [options.root === undefined ? process.cwd() : resolveRoot(options.root)];
  const host = new Host({
    sources: () => sourcesFrom(options),
    settings: () => settings,
    prompts,
    log: (source, line) => options.debug && screen.note(`[${source}] ${line}`, 'dim'),
    folders,
    allowPrivateHosts: options.allowPrivateHosts ?? (attended ? undefined : false),
    rememberTrust: !options.trust,
  });
  lifetime.beforeExit(() => host.dispose());
  if (options.saveConfig) await (await import('./save-config.ts')).saveConfig(options, host, screen);
  const { singleTurn, unattended } = options;
  return {
    host,
    options,
    settings,
    screen,
    lifetime,
    keyboard,
    sending: { approve, singleTurn, unattended, signal: lifetime.signal },
  };
}

/** Refuses when `--config` gave nothing but a problem: an answer without its servers and its model would mislead. */
export async function firstChat({ host, options, screen }: Terminal): Promise<Chat> {
  const { problems, servers, profiles } = await host.config();
  const named = options.config && resolvePath(options.config);
  const problem = named && problems.find(({ file }) => file === named);
  if (problem && ![...servers, ...profiles].some(({ origin }) => origin.file === named))
    throw new ProblemError(problem);
  if (!options.continue) return host.newChat();
  const last = await host.chats.latest();
  if (!last) screen.note('This folder has no earlier chat, so this is a new one.', 'yellow');
  return last ? host.openChat(last) : host.newChat();
}
