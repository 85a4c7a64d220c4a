import { existsSync, lstatSync, readFileSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { expandTilde, relativeInside } from '../config/paths.ts';

/** Left out even where nobody wrote a .gitignore. */
export const ALWAYS_IGNORED = ['.git', '.hg', '.svn', 'node_modules', '.venv', '__pycache__', '.DS_Store'];
const MAX_RULE_BYTES = 1024 * 1024;

export function findRepository(folder: string): string | undefined {
  if (existsSync(path.join(folder, '.git'))) return folder;
  return path.dirname(folder) === folder ? undefined : findRepository(path.dirname(folder));
}

/** Git's ignore rules for one folder. Each file is read once, so make a new one for each job. */
export class IgnoreRules {
  /** The folder where the rules begin: the repository's top, or the folder itself. */
  private readonly top: string;
  private readonly base: string;
  private readonly byFolder = new Map<string, Ignore>();

  constructor(folder: string, top = findRepository(folder) ?? folder) {
    this.top = top;
    this.base = top === folder ? '' : `${relativeInside(top, folder)}/`;
    // Someone who opens an ignored folder wants its files, so the rules above it do not count.
    if (this.base && this.ignores('', true)) return new IgnoreRules(folder, folder);
  }

  ignores(relative: string, isFolder: boolean): boolean {
    const full = (this.base + relative).replace(/\/$/, '');
    // The library takes a name made only of dots for a way out of the folder.
    if (!ignore.isPathValid(full)) return full !== '';
    return this.rulesIn(parentOf(full)).ignores(isFolder ? `${full}/` : full);
  }

  private rulesIn(folder: string): Ignore {
    let rules = this.byFolder.get(folder);
    if (rules) return rules;
    const inherited = folder ? this.rulesIn(parentOf(folder)) : this.outerRules();
    const own = readLines(path.join(this.top, folder, '.gitignore')).map((line) => anchor(line, folder));
    rules = own.length ? newRules().add(inherited).add(own) : inherited;
    this.byFolder.set(folder, rules);
    return rules;
  }

  private outerRules(): Ignore {
    return newRules()
      .add(readLines(resolveLink(userIgnoreFile())))
      .add(readLines(path.join(sharedGitFolder(this.top), 'info', 'exclude')));
  }
}

const newRules = (): Ignore => ignore({ ignorecase: process.platform !== 'linux' });
const parentOf = (relative: string): string => relative.slice(0, Math.max(0, relative.lastIndexOf('/')));
const resolveLink = (file: string): string => (existsSync(file) ? realpathSync(file) : file);

/** Rewrites a rule of `folder`'s own file so that it means the same from the top. */
function anchor(line: string, folder: string): string {
  if (!folder) return line;
  const pattern = line.replace(/^!/, '');
  const anywhere = !pattern.trimEnd().slice(0, -1).includes('/');
  const escaped = folder.replace(/[\\*?[\]]/g, '\\$&');
  return `${line === pattern ? '' : '!'}/${escaped}/${anywhere ? '**/' : ''}${pattern.replace(/^\//, '')}`;
}

/** In a linked worktree or a submodule, `.git` is a file that says where the real folder is. */
function sharedGitFolder(top: string): string {
  // On Windows, even a look at a network path signs in to that host.
  const named = (file: string): string | undefined =>
    readLines(file)
      .map((line) => line.replace(/^gitdir: /, ''))
      .find((line) => !/^[\\/]{2}/.test(line));
  const own = path.resolve(top, named(path.join(top, '.git')) ?? '.git');
  return path.resolve(own, named(path.join(own, 'commondir')) ?? '.');
}

function userIgnoreFile(): string {
  const configFolder = path.join(process.env.XDG_CONFIG_HOME || path.join(homedir(), '.config'), 'git');
  const named = [path.join(homedir(), '.gitconfig'), path.join(configFolder, 'config')]
    .flatMap((file) => readLines(resolveLink(file)))
    .map((line) => /^\s*excludesfile\s*=\s*"?([^"#;]*[^"#;\s])/i.exec(line)?.[1])
    .find(Boolean);
  return named ? expandTilde(named) : path.join(configFolder, 'ignore');
}

/** As git does, this follows no symlink. */
function readLines(file: string): string[] {
  try {
    const stats = lstatSync(file, { throwIfNoEntry: false });
    if (!stats?.isFile() || stats.size > MAX_RULE_BYTES) return [];
    const text = new TextDecoder().decode(readFileSync(file));
    // Beside line feeds a lone CR is part of a name, as in macOS's `Icon\r`.
    const lines = text.split(text.includes('\n') ? /\r?\n/ : '\r');
    return lines.filter((line) => line.trim() && !line.startsWith('#'));
  } catch {
    return [];
  }
}
