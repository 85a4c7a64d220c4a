import { setImmediate as breathe } from 'node:timers/promises';
import { fail, messageOf } from '../../protocol/problem.ts';

const MAX_PAGES = 2000;
const MAX_SECONDS = 30;

export async function pdfText(bytes: Uint8Array, label: string, signal?: AbortSignal): Promise<string> {
  const { getDocumentProxy } = await import('unpdf');
  const unreadable = (error: unknown): never =>
    fail('pdf-unreadable', `${label} is a damaged or locked PDF.`, 'Export it again, without a password.', {
      detail: messageOf(error),
    });
  const tooLarge = (what: string): never => fail('pdf-too-large', `${label} ${what}.`, 'Split it into smaller PDFs.');
  // Its warnings would go to stdout, which belongs to the answer or to the MCP client.
  const pdf = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 }).catch(unreadable);
  try {
    if (pdf.numPages > MAX_PAGES) tooLarge(`has more than ${MAX_PAGES} pages`);
    const deadline = Date.now() + MAX_SECONDS * 1000;
    const pages: string[] = [];
    for (let number = 1; number <= pdf.numPages; number++) {
      await breathe(undefined, { signal });
      if (Date.now() > deadline) tooLarge(`takes more than ${MAX_SECONDS} seconds to read`);
      const { items } = await pdf
        .getPage(number)
        .then((page) => page.getTextContent())
        .catch(unreadable);
      const text = items.map((item) => ('str' in item ? item.str + (item.hasEOL ? '\n' : '') : '')).join('');
      if (text.trim()) pages.push(pdf.numPages > 1 ? `[Page ${number}]\n${text}` : text);
    }
    if (!pages.length) fail('pdf-no-text', `${label} has no text, only pictures.`, 'Run it through OCR first.');
    return pages.join('\n\n');
  } finally {
    await pdf.loadingTask.destroy();
  }
}
