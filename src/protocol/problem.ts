/** Something that went wrong, as a value that each front renders in its own way. */
export interface Problem {
  /** Stable and kebab-case, such as `ollama-unreachable`. Fronts choose their buttons by it. */
  code: string;
  /** One plain sentence on what happened. */
  message: string;
  /** One plain sentence on what fixes it. */
  remedy: string;
  file?: string;
  /** Counted from 1. */
  line?: number;
  /** Raw supporting text, such as a server's last stderr. */
  detail?: string;
}

export class ProblemError extends Error {
  constructor(readonly problem: Problem) {
    super(problem.message);
  }
}

export function fail(code: string, message: string, remedy: string, more: Partial<Problem> = {}): never {
  throw new ProblemError({ code, message, remedy, ...more });
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function toProblem(error: unknown): Problem {
  if (error instanceof ProblemError) return error.problem;
  return { code: 'unexpected', message: messageOf(error), remedy: 'Try again, and see the log if it keeps happening.' };
}

export function formatProblem({ file, line, message, remedy, detail }: Problem): string {
  const place = file ? `${file}${line ? `:${line}` : ''}: ` : '';
  return `${place}${message} ${remedy}${detail ? `\n${detail}` : ''}`;
}
