// Runs the official MCP client conformance suite against Pannier's connection code.
// Usage: npm run test:conformance [-- REVISION [SCENARIO]]
import { existsSync, mkdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import spawn from 'cross-spawn';
import { build } from 'esbuild';

/** Earlier versions have no scenarios for 2026-07-28. */
const SUITE_VERSION = '0.2.0-alpha.12';
const SUITE_NODE = 22;
const REVISIONS = ['2025-11-25', '2026-07-28'];

const root = fileURLToPath(new URL('..', import.meta.url));
const cache = path.join(root, '.cache', 'conformance');

function run(command: string, args: string[], env = process.env): boolean {
  return spawn.sync(command, args, { cwd: cache, env, stdio: 'inherit' }).status === 0;
}

function stop(message: string): never {
  console.error(message);
  process.exit(1);
}

function npmInstall(folder: string, name: string): boolean {
  return run('npm', ['install', '--prefix', folder, '--no-audit', '--no-fund', '--loglevel=error', name]);
}

/** Only the suite needs the newer Node: Pannier's side runs on this one. */
function nodeForSuite(): string {
  if (parseInt(process.versions.node) >= SUITE_NODE) return process.execPath;
  const [conda, npm] = [path.join(cache, `node-${SUITE_NODE}`), path.join(cache, `npm-node-${SUITE_NODE}`)];
  const windows = process.platform === 'win32';
  const places = [
    path.join(conda, windows ? 'node.exe' : 'bin/node'),
    path.join(npm, 'node_modules/node/bin', windows ? 'node.exe' : 'node'),
  ];
  if (!places.some(existsSync)) {
    console.log(`Getting Node ${SUITE_NODE} for the suite...`);
    const hasConda = run('micromamba', [
      'create',
      '-y',
      '-q',
      '-p',
      conda,
      '-c',
      'conda-forge',
      `nodejs=${SUITE_NODE}`,
    ]);
    if (!hasConda) npmInstall(npm, `node@${SUITE_NODE}`);
  }
  return places.find(existsSync) ?? stop(`Run this with Node ${SUITE_NODE} or newer, or install micromamba.`);
}

function installSuite(): string {
  const folder = path.join(cache, `suite-${SUITE_VERSION}`);
  const suite = path.join(folder, 'node_modules/@modelcontextprotocol/conformance/dist/index.js');
  if (existsSync(suite) || npmInstall(folder, `@modelcontextprotocol/conformance@${SUITE_VERSION}`)) return suite;
  stop('The conformance suite could not be installed.');
}

mkdirSync(cache, { recursive: true });
const node = nodeForSuite();
const suite = installSuite();
// Bundled as the product is, and because the suite starts dozens of clients at once.
await build({
  entryPoints: [path.join(root, 'scripts', 'conformance-client.ts')],
  outfile: path.join(cache, 'client.mjs'),
  bundle: true,
  platform: 'node',
  format: 'esm',
  mainFields: ['module', 'main'],
  define: { __filename: 'import.meta.url' },
  banner: { js: "import { createRequire as __cr } from 'node:module'; const require = __cr(import.meta.url);" },
});

// The suite splits its command at spaces, so Node is found through the PATH.
const env = { ...process.env, PATH: `${path.dirname(process.execPath)}${path.delimiter}${process.env.PATH}` };
const [only, scenario] = process.argv.slice(2);
const failed = (only ? [only] : REVISIONS).filter((revision) => {
  const results = path.join(cache, 'results', revision);
  rmSync(results, { recursive: true, force: true });
  const choice = scenario ? ['--spec-version', revision, '--scenario', scenario] : ['--requirements', revision];
  const args = ['client', '--command', 'node client.mjs', '--timeout', '120000', '-o', results, ...choice];
  return !run(node, [suite, ...args], env);
});
if (failed.length > 0) stop(`Failed for ${failed.join(' and ')}. The details are in ${path.join(cache, 'results')}.`);
console.log(scenario ? 'Passed.' : '\nEvery required scenario passed.');
