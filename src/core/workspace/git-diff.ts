import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { fail } from '../../protocol/problem.ts';
import { MEGABYTE } from '../config/config-file.ts';
import { searchableText } from './content.ts';
import type { Files } from './files.ts';
import { findRepository } from './ignore-rules.ts';
import { Privacy } from './privacy.ts';
import { findProgram } from './programs.ts';
import { labelOf, pathOf, type Root } from './roots.ts';

const MAX_BYTES = 16 * MEGABYTE;
const MAX_SECONDS = 20;
const MAX_NEW_NAMES = 100;
const SAFE_CONFIG = ['core.fsmonitor=', 'core.quotePath=false', 'protocol.allow=never'];
const SAFE_DIFF = ['--no-ext-diff', '--no-textconv', '--ignore-submodules=all', '--no-renames', '--no-color'];

type Git = (...args: string[]) => Promise<string>;

/** What has changed since the last commit, staged or not, but for private files. */
export async function uncommittedChanges(files: Files): Promise<string> {
  files.requireRoots();
  const privacy = new Privacy();
  const parts: string[] = [];
  let repositories = 0;
  for (const root of files.roots) {
    const top = findRepository(root.real);
    if (!top) continue;
    repositories++;
    parts.push(...(await changesIn(root, await openGit(root, top), privacy)));
  }
  if (!repositories) fail('no-repository', 'The workspace is not a git repository.', 'Attach the files instead.');
  return parts.join('') || 'Nothing has changed since the last commit.';
}

async function changesIn(root: Root, git: Git, privacy: Privacy): Promise<string[]> {
  const base = await git('rev-parse', '--verify', 'HEAD').catch(() => git('hash-object', '-t', 'tree', '--stdin'));
  // Unlike `git diff`, this writes no index, and so runs no hook.
  const patch = await git('diff-index', '--patch', '--relative', ...SAFE_DIFF, base.trim(), '--');
  const patches = patch.split(/(?<=\n)(?=diff --git )/).filter(Boolean);
  const shown = patches.filter((text) => {
    // Git quotes a name with control characters in it. Such a file is left out rather than guessed at.
    const relative = /^diff --git a\/([^\n]+) b\/\1\n/.exec(text)?.[1];
    // A few changed lines need not show what kind of file this is, so the whole of it is judged too.
    return (
      relative &&
      !privacy.whyPrivate({ root, relative }, `${text}\n${searchableText(pathOf({ root, relative })) ?? ''}`)
    );
  });
  const added = (await git('ls-files', '--others', '--exclude-standard', '-z'))
    .split('\0')
    .map((relative) => ({ root, relative }))
    .filter((place) => place.relative && !privacy.whyHidden(place))
    .map(labelOf);
  const more = added.length > MAX_NEW_NAMES ? ` and ${added.length - MAX_NEW_NAMES} more` : '';
  return [
    shown.length && root.prefix ? `[In ${root.prefix}]\n` : '',
    ...shown,
    added.length ? `[New files, not yet added: ${added.slice(0, MAX_NEW_NAMES).join(', ')}${more}]\n` : '',
    shown.length < patches.length ? `[Private files left out: ${patches.length - shown.length}]\n` : '',
  ];
}

/** Git, with all switched off that would run a command from the repository's own config. */
async function openGit(root: Root, top: string): Promise<Git> {
  const program = findProgram('git') ?? fail('git-not-found', 'Git is not on the PATH.', 'Install git.');
  const config = [...SAFE_CONFIG];
  // A partial clone would fetch what it lacks, through whatever command its config names.
  const env = { ...process.env, GIT_OPTIONAL_LOCKS: '0', GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: 'none' };
  const options = {
    cwd: pathOf({ root, relative: '' }),
    env,
    maxBuffer: MAX_BYTES,
    timeout: MAX_SECONDS * 1000,
    windowsHide: true,
  };
  const git: Git = async (...args) => {
    const settings = config.flatMap((setting) => ['-c', setting]);
    const running = promisify(execFile)(program, [...settings, `--work-tree=${top}`, ...args], options);
    running.child.stdin?.end();
    const { stdout } = await running.catch(({ stderr }: { stderr: string }) =>
      fail(
        'git-failed',
        `Git failed, or its diff took over ${MAX_SECONDS} seconds or ${MAX_BYTES / MEGABYTE} MB.`,
        'Check that `git diff` works here, or attach the files instead.',
        { detail: stderr },
      ),
    );
    return stdout;
  };

  // No switch turns all filters off, so each is emptied by name.
  const keys = (await git('config', '--list', '--name-only', '-z')).split('\0');
  for (const key of keys.filter((each) => each.startsWith('filter.'))) {
    if (!/^[\w.-]+$/.test(key)) {
      fail('git-unsafe', "This repository's config has a filter that cannot be switched off.", 'Look at .git/config.');
    }
    config.push(`${key}=`);
  }
  return git;
}
