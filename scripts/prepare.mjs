// npm's `prepare`: builds Pannier, also for `npm install --global` from a git URL or a fresh checkout.
import { execSync } from 'node:child_process';
import { existsSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import path from 'node:path';

// A global install does not bring the build tools.
if (!existsSync('node_modules/esbuild')) {
  execSync('npm ci --global=false --location=project --prefix . --include=dev --ignore-scripts --no-audit', {
    stdio: 'inherit',
  });
}

// From a git URL, npm links the installed package to this temporary clone, unpacks into the link, then deletes the clone.
const clone = realpathSync('.');
const prefix = process.env.npm_config_global_prefix ?? '';
const installed = path.join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', 'pannier');
if (/_cacache.tmp.git-clone/.test(clone) && existsSync(installed) && realpathSync(installed) === clone) {
  unlinkSync(installed);
  mkdirSync(installed);
}

await import('../esbuild.mjs');
