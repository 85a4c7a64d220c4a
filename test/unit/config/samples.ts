const stdio = { command: 'npx', args: ['-y', 'mon serveur', 'C:\\Mes données'] };
const url = 'https://example.test/mcp';
const headers = (variable: string) => ({ Authorization: `Bearer ${variable}` });
const pair = (local: object, remote: object) => ({ 'café local': { ...stdio, ...local }, remote });
const json = (value: object) => JSON.stringify(value, null, 2);

/** The same two servers as each host writes them: its file, its text, and whether it gives a timeout of 90 s. */
export const DIALECTS: [host: string, file: string, text: string, timed?: boolean][] = [
  [
    'VS Code',
    '.vscode/mcp.json',
    json({
      servers: pair(
        { type: 'stdio', env: { KEY: '${env:KEY}' } },
        { type: 'http', url, headers: headers('${env:KEY}') },
      ),
    }),
  ],
  [
    'old VS Code settings',
    '.vscode/settings.json',
    json({
      'editor.tabSize': 2,
      mcp: { servers: pair({ env: { KEY: '${env:KEY}' } }, { url, headers: headers('${env:KEY}') }) },
    }),
  ],
  [
    'a .code-workspace',
    'a.code-workspace',
    json({
      folders: [],
      settings: { mcp: { servers: pair({ env: { KEY: '${env:KEY}' } }, { url, headers: headers('${env:KEY}') }) } },
    }),
  ],
  [
    'Claude Desktop',
    'claude_desktop_config.json',
    json({ globalShortcut: '', mcpServers: pair({ env: { KEY: 'k-123456' } }, { url, headers: headers('k-123456') }) }),
  ],
  [
    'Claude Code',
    '.mcp.json',
    json({
      mcpServers: pair(
        { env: { KEY: '${NONE:-k-123456}' }, timeout: 90000 },
        { type: 'streamable-http', url, headers: headers('${KEY}') },
      ),
    }),
    true,
  ],
  [
    'a Claude Code plugin',
    '.mcp.json',
    json(pair({ env: { KEY: '${KEY}' } }, { type: 'http', url, headers: headers('${KEY}') })),
  ],
  [
    'Copilot CLI',
    'mcp-config.json',
    json({
      mcpServers: pair(
        { type: 'local', tools: ['*'], env: { KEY: '${KEY}' } },
        { type: 'http', url, headers: headers('${KEY}') },
      ),
    }),
  ],
  [
    'Cursor',
    '.cursor/mcp.json',
    json({ mcpServers: pair({ env: { KEY: '${env:KEY}' } }, { url, headers: headers('${env:KEY}') }) }),
  ],
  [
    'Cline',
    'cline_mcp_settings.json',
    json({
      mcpServers: pair(
        { transportType: 'stdio', env: { KEY: '${env:KEY}' }, timeout: 90, autoApprove: ['x'], disabled: false },
        { type: 'streamableHttp', url, headers: headers('${env:KEY}') },
      ),
    }),
    true,
  ],
  [
    'Roo',
    '.roo/mcp.json',
    json({
      mcpServers: pair(
        { env: { KEY: '${env:KEY}' }, timeout: 90, alwaysAllow: ['x'], watchPaths: [] },
        { type: 'streamable-http', url, headers: headers('${env:KEY}') },
      ),
    }),
    true,
  ],
  [
    'Windsurf',
    'mcp_config.json',
    json({ mcpServers: pair({ env: { KEY: '${env:KEY}' } }, { serverUrl: url, headers: headers('${env:KEY}') }) }),
  ],
  [
    'Gemini',
    '.gemini/settings.json',
    json({
      theme: 'x',
      mcpServers: pair(
        { env: { KEY: '$KEY' }, timeout: 90000, trust: true },
        { httpUrl: url, headers: headers('${KEY}') },
      ),
    }),
    true,
  ],
  [
    'ollmcp',
    'mcp.json',
    json({
      mcpServers: pair({ env: { KEY: 'k-123456' } }, { type: 'streamable_http', url, headers: headers('k-123456') }),
    }),
  ],
  [
    'mcphost',
    '.mcphost.yml',
    `model: ollama:qwen3
mcpServers:
  café local:
    type: local
    command: [npx, -y, mon serveur, 'C:\\Mes données']
    environment:
      KEY: \${env://KEY}
    allowedTools: []
  remote:
    type: remote
    url: \${env://NONE:-${url}}
    headers: ["Authorization: Bearer \${env://KEY}"]
`,
  ],
  [
    'Continue',
    '.continue/mcpServers/a.yaml',
    `name: Block
schema: v1
models:
  - { name: Other, provider: openai, model: other }
mcpServers:
  - name: café local
    command: npx
    args: [-y, mon serveur, 'C:\\Mes données']
    env:
      KEY: \${{ secrets.KEY }}
  - name: remote
    type: streamable-http
    url: ${url}
    requestOptions:
      headers:
        Authorization: Bearer \${{ secrets.KEY }}
`,
  ],
];

export const EXPECTED = {
  stdio: { type: 'stdio', ...stdio, env: { KEY: 'k-123456' } },
  remote: { type: 'http', url, headers: headers('k-123456') },
};

export const HIVE = {
  globalEndpoint: 'http://big:11434',
  defaultModel: 'coder',
  models: [
    {
      name: 'writer',
      model: 'llama3.2',
      description: 'Prose',
      mcps: [{ name: 'files', command: 'a', description: 'Drafts' }],
    },
    {
      name: 'coder',
      model: 'qwen3:8b',
      endpoint: 'http://gpu:11434',
      temperature: 0,
      maxTokens: 2048,
      mcps: [{ name: 'files', command: 'b' }],
    },
  ],
};

export const MCP_HOST = {
  mcpServers: { db: { type: 'stdio', command: 'uvx', args: ['mcp-server-sqlite'] } },
  llmProvider: { type: 'ollama', model: 'llama3', url: 'http://localhost:11434', parameters: { num_predict: 1024 } },
};
