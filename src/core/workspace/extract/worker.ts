// The thread that extract.ts starts for one job.
import { parentPort, workerData } from 'node:worker_threads';
import { ProblemError, type Problem } from '../../../protocol/problem.ts';

export type Job = { kind: 'pdf'; bytes: Uint8Array; label: string } | { kind: 'html'; html: string };
export type Report = { started: true } | { text: string } | { problem: Problem } | { gaveUp: true };

async function load(job: Job): Promise<() => string | Promise<string>> {
  if (job.kind === 'html') {
    const { htmlText } = await import('./html-text.ts');
    return () => htmlText(job.html);
  }
  const { pdfText } = await import('./pdf-text.ts');
  return () => pdfText(job.bytes, job.label);
}

const report = (message: Report): void => parentPort?.postMessage(message);
const read = await load(workerData as Job);
report({ started: true });
try {
  report({ text: await read() });
} catch (error) {
  // Deep nesting overflows the stack.
  report(error instanceof ProblemError ? { problem: error.problem } : { gaveUp: true });
}
