import { stat } from 'node:fs/promises';
import path from 'node:path';
import { fail } from '../../protocol/problem.ts';
import { plainLineEnds, readContent, searchableText, type Content } from './content.ts';
import { FileIndex } from './file-index.ts';
import { nearNames } from './near-names.ts';
import { Privacy } from './privacy.ts';
import { failOutside, fold, follow, labelOf, openRoots, pathOf, type Place, type Root } from './roots.ts';
import { isAbsolute, literalPlaces, otherReadings, tidyPath } from './written-path.ts';

export interface EditorFiles {
  unsavedText(path: string): string | undefined;
  ripgrepPaths?: string[];
}

interface Found extends Place {
  isFolder: boolean;
}

/** Turns paths as people and models write them into files inside the workspace, and reads those. */
export class Files {
  readonly roots: Root[];
  readonly index: FileIndex;

  constructor(
    folders: string[],
    readonly editor?: EditorFiles,
  ) {
    this.roots = openRoots(folders);
    this.index = new FileIndex(this.roots);
  }

  requireRoots(): void {
    if (!this.roots.length) fail('no-workspace', 'No folder is open.', 'Open a folder to work with its files.');
  }

  /** The file or folder that is at this very path, symlinks followed. */
  async at(place: Place): Promise<Found | undefined> {
    const target = await follow(this.roots, place);
    const stats = target.exists && (await stat(pathOf(target.place)).catch(() => undefined));
    return stats ? { ...target.place, isFolder: stats.isDirectory() } : undefined;
  }

  /** Like `find`, but guesses nothing from the rest of the workspace. */
  async findExact(written: string): Promise<Found | undefined> {
    this.requireRoots();
    const tidy = tidyPath(written);
    for (const reading of [tidy, ...otherReadings(this.roots, tidy)]) {
      const all = await Promise.all(literalPlaces(this.roots, reading).map((place) => this.at(place)));
      const found = all.filter((each) => each !== undefined);
      if (found.length > 1) failAmbiguous(written, found);
      if (found[0]) return found[0];
    }
    return undefined;
  }

  /** Also takes the end of a path, such as a bare name, when only one file has it. */
  async tryFind(written: string): Promise<Found | undefined> {
    const exact = await this.findExact(written);
    if (exact) return exact;
    const tidy = tidyPath(written);
    const endings = [tidy, ...otherReadings(this.roots, tidy)].map((each) => fold(path.posix.join('/', each, '.')));
    // `/etc/hosts` must not be answered with some `hosts` of the workspace's, but `/a.ts` may mean `src/a.ts`.
    const outside = this.isOutside(written);
    const guessable = outside ? endings.filter((end) => isAbsolute(tidy) && end.lastIndexOf('/') === 0) : endings;
    const privacy = new Privacy();
    const [only, ...more] = (await this.index.named(path.posix.basename(tidy))).filter(
      (entry) =>
        guessable.some((end) => fold(`/${entry.relative}`).endsWith(end)) && !privacy.whyHidden(entry, entry.isFolder),
    );
    if (only && more.length) failAmbiguous(written, [only, ...more]);
    return only && this.at(only);
  }

  isOutside(written: string): boolean {
    return !literalPlaces(this.roots, tidyPath(written)).length;
  }

  /** Refuses with the nearest names. */
  async find(written: string): Promise<Found> {
    const found = await this.tryFind(written);
    if (found) return found;
    const tidy = tidyPath(written);
    const privacy = new Privacy();
    const outside = this.isOutside(written);
    // A file outside is hardly a typo for one inside, though it may be a namesake given a made-up folder.
    const candidates = await (outside ? this.index.named(path.posix.basename(tidy)) : this.index.entries());
    const near = nearNames(candidates, tidy)
      .filter((entry) => !privacy.whyHidden(entry, entry.isFolder))
      .map(labelOf)
      .join(', ');
    if (outside) failOutside(written, near && `The workspace has ${near}. `);
    const remedy = near ? `Did you mean ${near}?` : 'Check the path, or search for the file.';
    return fail('file-not-found', `There is no ${written} in the workspace.`, remedy);
  }

  unsavedText(place: Place): string | undefined {
    return (
      this.editor?.unsavedText(pathOf(place)) ?? this.editor?.unsavedText(path.join(place.root.real, place.relative))
    );
  }

  /** For a look at many files: undefined where `read` would be slow or would refuse. */
  quickText(place: Place): string | undefined {
    return this.unsavedText(place) ?? searchableText(pathOf(place));
  }

  /** What the user sees in the editor, saved or not, with plain line ends. */
  async read(place: Place, signal?: AbortSignal): Promise<Content> {
    const unsaved = this.unsavedText(place);
    const content =
      unsaved === undefined ? await readContent(pathOf(place), labelOf(place), signal) : { text: unsaved };
    return { ...content, text: plainLineEnds(content.text) };
  }
}

function failAmbiguous(written: string, places: Place[]): never {
  const some = places.slice(0, 8).map(labelOf).join(', ');
  fail('path-ambiguous', `${places.length} paths match ${written}.`, `Give the whole path, such as: ${some}`);
}
