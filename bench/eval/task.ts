// An end-to-end task, and the checks of its outcome.
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';

export type ServerName = 'filesystem' | 'memory' | 'sqlite' | 'calculator';

interface Outcome {
  answer: string;
  /** The names of the calls that ran. */
  calls: string[];
  folder: string;
  query(sql: string): Promise<string>;
}

type Check = (outcome: Outcome) => boolean | Promise<boolean>;

export type Task = [server: ServerName, question: string, check: Check];

/** Tasks, and what the servers hold at the start of each. */
export interface TaskSet {
  files: Record<string, string>;
  graph: { name: string; entityType: string; observations: string[] }[];
  /** SQL statements. */
  database: string[];
  tasks: Task[];
}

/** A call or its markup shown as the answer is no answer. */
export const says =
  (...patterns: RegExp[]): Check =>
  ({ answer }) =>
    !/<\/?tool_|"arguments"/.test(answer) && patterns.every((pattern) => pattern.test(answer));
/** Without a call it would be a guess. */
export const finds =
  (...patterns: RegExp[]): Check =>
  (outcome) =>
    outcome.calls.length > 0 && says(...patterns)(outcome);
export const computes =
  (pattern: RegExp, calls: number): Check =>
  (outcome) =>
    outcome.calls.length >= calls && says(pattern)(outcome);
export const holds =
  (file: string, ...patterns: RegExp[]): Check =>
  ({ folder }) =>
    existsSync(path.join(folder, file)) &&
    patterns.every((pattern) => pattern.test(readFileSync(path.join(folder, file), 'utf8')));
export const exists =
  (file: string): Check =>
  ({ folder }) =>
    existsSync(path.join(folder, file));
export const stores =
  (sql: string, pattern: RegExp): Check =>
  async ({ query }) =>
    pattern.test(await query(sql));
