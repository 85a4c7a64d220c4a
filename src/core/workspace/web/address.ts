import { fail } from '../../../protocol/problem.ts';

const MAX_URL_CHARS = 4096;
const LOCAL_HOST = /^(?:localhost|[\d.]+|\[.*\])(?:[:/]|$)/i;

function parse(written: string): URL | undefined {
  const hasScheme = /^[a-z][a-z\d+.-]*:(?!\d+(?:\/|$))/i.test(written);
  const whole = hasScheme ? written : `${LOCAL_HOST.test(written) ? 'http' : 'https'}://${written}`;
  if (!URL.canParse(whole)) return undefined;
  const url = new URL(whole);
  url.hash = '';
  return url;
}

export function webAddress(written: string): URL {
  const url = written.length <= MAX_URL_CHARS ? parse(written.trim().replace(/^<(.*)>$/, '$1')) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) {
    fail('bad-address', 'That is not the address of a web page.', 'Give one that starts with https:// or http://.');
  }
  if (url.username || url.password) fail('bad-address', 'That address holds a user name or password.', 'Leave it out.');
  return url;
}

/** Without a scheme, only what cannot be a file's name counts: `notes.md` and `main.py` are valid host names. */
const TYPED =
  /https?:\/\/[^\s<>"`]+|(?<![\w./@-])(?:www\.[\w.-]+|localhost:\d+|\d{1,3}(?:\.\d{1,3}){3}|(?:[a-z\d-]{1,63}\.){1,5}(?:com|org|net|io|dev|gov|edu))(?![\w-]|\.\w)(?::\d+)?(?:\/[^\s<>"`]*)?/gi;

/** The addresses in what the user typed, with and without the punctuation that follows them. */
export function typedAddresses(texts: string[]): URL[] {
  return texts
    .flatMap((text) => text.match(TYPED) ?? [])
    .filter((each) => each.length <= MAX_URL_CHARS)
    .flatMap((each) => [each, each.replace(/[.,;:!?']+$/, ''), each.replace(/[.,;:!?')\]]+$/, '')])
    .flatMap((each) => parse(each) ?? []);
}

/** One site, for consent: `www.` and a step up to HTTPS make no other. */
export const siteOf = (url: URL): string => url.host.replace(/^www\./, '');

export const samePage = (a: URL, b: URL): boolean =>
  siteOf(a) === siteOf(b) && a.pathname.replace(/\/$/, '') === b.pathname.replace(/\/$/, '') && a.search === b.search;
