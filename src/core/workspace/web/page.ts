import { fail } from '../../../protocol/problem.ts';
import { isPdf } from '../content.ts';
import { readHtml, readPdf } from '../extract/extract.ts';
import { download, type DownloadOptions } from './download.ts';

export async function pageText(url: URL, options: DownloadOptions): Promise<string> {
  const { bytes, contentType } = await download(url, options);
  if (isPdf(bytes)) return readPdf(bytes, url.href, options.signal);
  const body = decodeAs(bytes, /charset="?([\w-]+)/i.exec(contentType)?.[1]);
  if (body.includes('\0') || /^(?:image|audio|video|font)\//i.test(contentType)) {
    fail('page-not-text', `${url.href} is not a text page.`, 'Only web pages, text and PDFs can be read.');
  }
  const text = /html/i.test(contentType) ? await readHtml(body, options.signal) : body;
  return text.trim() || fail('page-empty', `${url.href} has no text.`, 'It may need a browser: try another address.');
}

function decodeAs(bytes: Buffer, charset = 'utf-8'): string {
  try {
    return new TextDecoder(charset).decode(bytes);
  } catch {
    return fail('page-not-text', `That page is in an unknown encoding, ${charset}.`, 'Try another address.');
  }
}
