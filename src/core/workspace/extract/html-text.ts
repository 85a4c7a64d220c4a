import { Readability } from '@mozilla/readability';
import { parseHTML } from 'linkedom';

/** The little of the DOM that is needed here; the core is compiled without its types. */
interface PageNode {
  nodeType: number;
  localName?: string;
  textContent: string | null;
  childNodes: Iterable<PageNode>;
  hasAttribute?(name: string): boolean;
}

/** Below this, the "article" is more likely a stray paragraph, and the whole page says more. */
const MIN_ARTICLE_CHARS = 500;
const MAX_ARTICLE_ELEMENTS = 20_000;
const TEXT_NODE = 3;
const UNSEEN = /^(?:script|style|noscript|template|svg|iframe|title|nav|footer|button|select)$/;
const BLOCK = /^(?:p|div|section|article|main|header|aside|ul|ol|dl|dt|dd|table|tr|blockquote|figure|form|br|hr)$/;

/** The page's title and main text, without menus, scripts or markup. */
export function htmlText(html: string): string {
  // The parser adds no missing <html> or <body>, as a browser would.
  const { document } = parseHTML(/<html[\s>]/i.test(html) ? html : `<html><body>${html}</body></html>`);
  const title = document.querySelector('title')?.textContent?.trim();
  const whole = textOf(document.documentElement);
  const small = document.querySelectorAll('*').length <= MAX_ARTICLE_ELEMENTS;
  const article =
    small && whole.length > MIN_ARTICLE_CHARS && new Readability(document, { serializer: textOf }).parse()?.content;
  const text = article && article.length >= MIN_ARTICLE_CHARS ? article : whole;
  return [title && !text.startsWith(`# ${title}\n`) && `# ${title}`, text].filter(Boolean).join('\n');
}

function textOf(top: PageNode): string {
  const lines: string[] = [];
  let line = '';
  const endLine = (): void => {
    const text = line.replace(/\s+/g, ' ').replace(/\| $/, '').trim();
    // A list item's mark waits for its text, which may be in a paragraph of its own.
    if (text === '-') return;
    if (text) lines.push(text);
    line = '';
  };
  const visit = (node: PageNode): void => {
    const name = node.localName?.toLowerCase() ?? '';
    if (node.nodeType === TEXT_NODE) line += node.textContent;
    if (UNSEEN.test(name) || node.hasAttribute?.('hidden')) return;
    const mark = name === 'li' ? '- ' : /^h[1-6]$/.test(name) ? `${'#'.repeat(Number(name[1]))} ` : '';
    const apart = mark || name === 'pre' || BLOCK.test(name);
    if (apart) endLine();
    if (name === 'pre') return void lines.push('```', node.textContent?.trimEnd() ?? '', '```');
    if (mark) line = mark;
    for (const child of node.childNodes) visit(child);
    if (name === 'td' || name === 'th') line += ' | ';
    if (apart) endLine();
    if (mark) line = '';
  };
  visit(top);
  endLine();
  return lines.join('\n');
}
