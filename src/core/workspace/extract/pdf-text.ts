import { getDocumentProxy } from 'unpdf';
import { fail, messageOf } from '../../../protocol/problem.ts';

const MAX_PAGES = 2000;

export async function pdfText(bytes: Uint8Array, label: string): Promise<string> {
  const unreadable = (error: unknown): never =>
    fail('pdf-unreadable', `${label} is a damaged or locked PDF.`, 'Export it again, without a password.', {
      detail: messageOf(error),
    });
  // Its warnings would go to stdout, which belongs to the answer or to the MCP client.
  const pdf = await getDocumentProxy(bytes, { verbosity: 0 }).catch(unreadable);
  if (pdf.numPages > MAX_PAGES) {
    fail('pdf-too-large', `${label} has more than ${MAX_PAGES} pages.`, 'Split it into smaller PDFs.');
  }
  const pages: string[] = [];
  for (let number = 1; number <= pdf.numPages; number++) {
    const { items } = await pdf
      .getPage(number)
      .then((page) => page.getTextContent())
      .catch(unreadable);
    const text = items.map((item) => ('str' in item ? item.str + (item.hasEOL ? '\n' : '') : '')).join('');
    if (text.trim()) pages.push(pdf.numPages > 1 ? `[Page ${number}]\n${text}` : text);
  }
  if (!pages.length) fail('pdf-no-text', `${label} has no text, only pictures.`, 'Run it through OCR first.');
  return pages.join('\n\n');
}
