// Gets the text out of PDFs and web pages. A small file can keep their parsers busy for hours or swell to gigabytes,
// so they run in a thread that can be ended at any point.
import { Worker } from 'node:worker_threads';
import { fail, ProblemError } from '../../../protocol/problem.ts';
import { MEGABYTE } from '../../config/config-file.ts';
import { Queue } from '../../config/queue.ts';
import type { Job, Report } from './worker.ts';

const PDF_SECONDS = 30;
const HTML_SECONDS = 5;
const MAX_MEGABYTES = 750;
const CHECK_MS = 20;

/** Buffers are outside a thread's heap limit, so the whole process's growth is watched: that takes one job at a time. */
const jobs = new Queue();

export async function readPdf(
  bytes: Uint8Array,
  label: string,
  signal?: AbortSignal,
  seconds = PDF_SECONDS,
): Promise<string> {
  const text = await jobs.run(() => extract({ kind: 'pdf', bytes, label }, seconds, signal));
  const limits = `${seconds} seconds or ${MAX_MEGABYTES} MB of memory`;
  return text ?? fail('pdf-too-large', `${label} takes more than ${limits} to read.`, 'Split it into smaller PDFs.');
}

export async function readHtml(html: string, signal: AbortSignal): Promise<string> {
  const text = await jobs.run(() => extract({ kind: 'html', html }, HTML_SECONDS, signal));
  return text ?? fail('page-too-complex', 'That page is too complex to read.', 'Try a simpler page.');
}

/** Undefined when the job passes a limit. */
async function extract(job: Job, seconds: number, signal?: AbortSignal): Promise<string | undefined> {
  signal?.throwIfAborted();
  const mostBytes = process.memoryUsage.rss() + MAX_MEGABYTES * MEGABYTE;
  // This module is only ever imported on first use, which puts it in dist/chunks, beside the worker.
  const worker = new Worker(new URL('./extract-worker.js', import.meta.url), {
    workerData: job,
    execArgv: [],
    resourceLimits: { maxOldGenerationSizeMb: MAX_MEGABYTES, stackSizeMb: 1 },
  });
  let deadline = Infinity;
  let checks: NodeJS.Timeout | undefined;
  try {
    return await new Promise((resolve, reject) => {
      checks = setInterval(() => {
        if (signal?.aborted) reject(signal.reason);
        else if (performance.now() > deadline || process.memoryUsage.rss() > mostBytes) resolve(undefined);
      }, CHECK_MS);
      worker.on('message', (report: Report) => {
        if ('started' in report) deadline = performance.now() + seconds * 1000;
        else if ('problem' in report) reject(new ProblemError(report.problem));
        else resolve('text' in report ? report.text : undefined);
      });
      worker.on('error', (error: NodeJS.ErrnoException) =>
        error.code === 'ERR_WORKER_OUT_OF_MEMORY' ? resolve(undefined) : reject(error),
      );
    });
  } finally {
    clearInterval(checks);
    await worker.terminate();
  }
}
