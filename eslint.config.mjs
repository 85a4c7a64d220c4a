import js from '@eslint/js';
import globals from 'globals';
import ts from 'typescript-eslint';

// Each layer may import only those after it. See docs/architecture.md.
const LAYERS = [['chat'], ['agent'], ['prompt'], ['tools'], ['mcp', 'ollama', 'workspace'], ['config']];
const FRONTS = ['vscode', 'webview', 'cli', 'serve'];
const OWNED_PACKAGES = { vscode: 'vscode', mcp: '@modelcontextprotocol/client', ollama: 'ollama' };

function forbid(folder, path, folders, ...patterns) {
  const packages = Object.entries(OWNED_PACKAGES).filter(([owner]) => owner !== folder);
  const all = [
    { regex: `^(\\.\\./)+(${folders.join('|')})[/.]`, message: 'Imports run one way: see docs/architecture.md.' },
    ...packages.map(([owner, name]) => ({ regex: `^${name}(/|$)`, message: `Only ${owner}/ imports ${name}.` })),
    ...patterns,
  ];
  return { files: [`src/${path}`], rules: { 'no-restricted-imports': ['error', { patterns: all }] } };
}

const others = (names, name) => names.filter((other) => other !== name);
const noNode = { regex: '^node:', message: 'This code also runs in the browser.' };

export default ts.config(
  { ignores: ['dist', '.cache'] },
  js.configs.recommended,
  ts.configs.strict,
  { languageOptions: { globals: globals.node } },
  {
    files: ['{src,scripts,bench}/**/*.{ts,tsx}'],
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] },
  },
  {
    files: ['test/**'],
    languageOptions: { globals: globals.mocha },
    rules: { '@typescript-eslint/no-explicit-any': 'off', '@typescript-eslint/no-non-null-assertion': 'off' },
  },
  forbid('core', 'core/*.ts', FRONTS),
  ...LAYERS.flatMap((layer, depth) =>
    layer.map((name) =>
      forbid(name, `core/${name}/**`, [...FRONTS, 'host', ...others(LAYERS.slice(0, depth + 1).flat(), name)]),
    ),
  ),
  ...['vscode', 'cli', 'serve'].map((front) => forbid(front, `${front}/**`, others(FRONTS, front))),
  // The executable is the one place that chooses between the terminal and the MCP server.
  forbid('cli', 'cli/main.ts', ['vscode', 'webview']),
  forbid('webview', 'webview/**', ['core', ...others(FRONTS, 'webview')], noNode),
  forbid('protocol', 'protocol/**', ['core', ...FRONTS], noNode),
);
