import { fail } from '../../../protocol/problem.ts';
import { optionalLine, requiredText } from '../arguments.ts';
import { partsOf } from '../paging.ts';
import type { BuiltinTool } from '../tool.ts';
import { samePage, siteOf, typedAddresses, webAddress } from './address.ts';
import type { Reach } from './guard.ts';

type WebOptions = Omit<Reach, 'typed'>;

const WEB_WORDS = /\b(?:fetch|urls?|web ?(?:page|site)s?|online|internet|the web|wikipedia)\b/i;

export function fetchTool(options: WebOptions): BuiltinTool {
  return {
    name: 'fetch_url',
    description: 'Read a web page.',
    inputSchema: {
      type: 'object',
      properties: { url: { type: 'string' }, part: { type: 'integer' } },
      required: ['url'],
    },
    readOnly: true,
    wantedFor: (text) => WEB_WORDS.test(text) || typedAddresses([text]).length > 0,
    async prepare(args, { signal, userTexts, maxChars }) {
      const asked = webAddress(requiredText(args, 'url'));
      const typed = typedAddresses(userTexts);
      // Any other address on a typed host still asks: the model wrote it, and it could carry data out.
      const named = typed.find((each) => samePage(each, asked) && each.host === asked.host);
      const url = named?.protocol === 'https:' ? named : asked;
      return {
        approval: named ? undefined : { reason: `This sends a request to ${url.host}.`, scope: siteOf(url) },
        async run() {
          const { pageText } = await import('./page.ts');
          const mayFollow = (next: URL): boolean => Boolean(named) || siteOf(next) === siteOf(url);
          const parts = partsOf(await pageText(url, { ...options, typed, signal, mayFollow }), maxChars);
          const number = optionalLine(args, 'part') ?? 1;
          const text =
            parts[number - 1] ??
            fail('past-the-end', `That page has ${parts.length} parts.`, 'Ask for an earlier part.');
          const more = number < parts.length ? ` For more, call fetch_url with part ${number + 1}.` : '';
          return { text: parts.length > 1 ? `${text}\n[Part ${number} of ${parts.length}.${more}]` : text };
        },
      };
    },
  };
}

/** For an address that a person typed, which needs no consent. */
export async function fetchTyped(url: URL, options: WebOptions, signal: AbortSignal): Promise<string> {
  const { pageText } = await import('./page.ts');
  return pageText(url, { ...options, typed: [url], signal, mayFollow: () => true });
}
