// Builds dist/, with the licence of every package whose code is in it. The source maps say which those are.
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';

// unpdf ships it already bundled, so no source map names it.
const PDF_JS = `PDF.js (Apache-2.0), copyright Mozilla Foundation, as part of unpdf

Licensed under the Apache License, Version 2.0, whose text is above and at https://www.apache.org/licenses/LICENSE-2.0`;

function build(SOURCEMAP: string): void {
  execFileSync(process.execPath, ['esbuild.mjs'], { stdio: 'inherit', env: { ...process.env, SOURCEMAP } });
}

/** A package may carry a copy of another, which is then credited from the top of node_modules. */
function packagesOf(source: string): string[] {
  return [...source.matchAll(/node_modules\/(?!node_modules\/)(?:@[^/]+\/)?[^./][^/]*/g)].map((match) => {
    const folder = source.slice(source.indexOf('node_modules'), match.index + match[0].length);
    return existsSync(folder) ? folder : match[0];
  });
}

function bundledPackages(): string[] {
  const maps = readdirSync('dist', { recursive: true, encoding: 'utf8' }).filter((file) => file.endsWith('.map'));
  const sources: string[] = maps.flatMap((file) => JSON.parse(readFileSync(path.join('dist', file), 'utf8')).sources);
  return [...new Set(sources.flatMap(packagesOf))].sort();
}

function noticeOf(folder: string): string {
  if (!existsSync(folder))
    return `${folder.replace('node_modules/', '')}\n\nIncluded in another package that is listed here.`;
  const { name, version, license, author } = JSON.parse(readFileSync(path.join(folder, 'package.json'), 'utf8'));
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && /^(licen[cs]e|notice|copying)/i.test(entry.name))
    .map((entry) => readFileSync(path.join(folder, entry.name), 'utf8').trim());
  const credit = author ? `, by ${author.name ?? author}` : '';
  return [`${name} ${version} (${license})${credit}`, ...texts].join('\n\n');
}

build('1');
const notices = [...bundledPackages().map(noticeOf), PDF_JS];
build('');
writeFileSync(
  'dist/NOTICES.txt',
  `${['Pannier includes this software.', ...notices].join(`\n\n${'-'.repeat(80)}\n\n`)}\n`,
);
