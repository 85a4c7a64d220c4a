// Usage: node esbuild.mjs [extension] [cli] [webview]; with no names it builds all three.
import { rm } from 'node:fs/promises';
import { build } from 'esbuild';

const names = process.argv.length > 2 ? process.argv.slice(2) : ['extension', 'cli', 'webview'];
const pick = (entries) => Object.fromEntries(Object.entries(entries).filter(([name]) => names.includes(name)));
const common = { bundle: true, minify: true, outdir: 'dist', logLevel: 'warning', sourcemap: !!process.env.SOURCEMAP };

await rm('dist', { recursive: true, force: true });
await Promise.all([
  // Split ES modules let both fronts share code and keep heavy libraries unread until their first use.
  build({
    ...common,
    entryPoints: {
      ...pick({ extension: 'src/vscode/extension.ts', cli: 'src/cli/main.ts' }),
      'chunks/extract-worker': 'src/core/workspace/extract/worker.ts',
    },
    platform: 'node',
    target: 'node20',
    format: 'esm',
    splitting: true,
    chunkNames: 'chunks/[name]-[hash]',
    mainFields: ['module', 'main'],
    external: ['vscode'],
    // Bundled CommonJS libraries still use these.
    define: { __filename: 'import.meta.url' },
    banner: { js: "import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);" },
  }),
  build({
    ...common,
    entryPoints: pick({ webview: 'src/webview/main.tsx' }),
    target: 'chrome130',
    loader: { '.ttf': 'file' },
  }),
]);
