import type { TaskSet } from './task.ts';

export const REPORT: TaskSet = { files: {}, graph: [], database: [], tasks: [] };
