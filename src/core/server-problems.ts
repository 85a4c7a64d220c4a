import type { Problem } from '../protocol/problem.ts';
import type { ServerStatus } from '../protocol/status.ts';

/** Why the model lacks the tools of a server that is switched on: one problem, or none. */
export function problemsOf({ name, enabled, state, file, line, tools }: ServerStatus): Problem[] {
  if (!enabled) return [];
  if (state.kind === 'failed') return [state.problem];
  if (state.kind === 'untrusted') {
    const remedy = 'Run "Connect MCP servers" in the editor, or pass --trust in the terminal.';
    return [
      {
        code: 'server-untrusted',
        message: `The server ${name} was not started, since you have not approved it.`,
        remedy,
        file,
        line,
      },
    ];
  }
  if (state.kind !== 'starting' || tools.length) return [];
  return [
    {
      code: 'server-starting',
      message: `The server ${name} is still starting, so its tools are missing.`,
      remedy: 'Ask again in a moment.',
    },
  ];
}
