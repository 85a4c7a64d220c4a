import type { LookupAddress } from 'node:dns';
import { lookup } from 'node:dns/promises';
import ipaddr from 'ipaddr.js';
import { fail } from '../../../protocol/problem.ts';

type Resolver = (hostname: string) => Promise<LookupAddress[]>;

export interface Reach {
  /** Addresses that the user typed. These hosts, at these ports, may be private. */
  typed: URL[];
  /** Overrides that: true allows any private host, and false none. */
  allowPrivateHosts?: boolean;
  resolve?: Resolver;
}

const GLOBAL_IPV6 = ipaddr.parseCIDR('2000::/3');
/** How a network without IPv4 writes an IPv4 address. */
const TRANSLATED_IPV4 = ipaddr.parseCIDR('64:ff9b::/96');

function rangeOf(address: string): string {
  const parsed = ipaddr.process(address);
  if (parsed.kind() === 'ipv4') return parsed.range();
  if (parsed.match(TRANSLATED_IPV4)) return ipaddr.fromByteArray(parsed.toByteArray().slice(12)).range();
  return parsed.range() === 'unicast' && !parsed.match(GLOBAL_IPV6) ? 'reserved' : parsed.range();
}

/** The addresses that may be dialled for `url`. Dial only these: a second lookup could answer otherwise. */
export async function checkedAddresses(url: URL, reach: Reach): Promise<LookupAddress[]> {
  const hostname = url.hostname.replace(/^\[|\]$/g, '');
  const literal = ipaddr.isValid(hostname);
  const resolve = reach.resolve ?? ((name) => lookup(name, { all: true }));
  const addresses = literal ? [{ address: hostname, family: hostname.includes(':') ? 6 : 4 }] : await resolve(hostname);
  const unattended = reach.allowPrivateHosts === false;
  const typed = !unattended && reach.typed.some(({ host }) => host === url.host);
  // An intranet's name may lead to a private address, but no honest name leads to a cloud's metadata service.
  const allowed = (range: string): boolean => range === 'unicast' || (typed && (literal || range !== 'linkLocal'));
  if (reach.allowPrivateHosts || addresses.every(({ address }) => allowed(rangeOf(address)))) return addresses;
  return fail(
    'private-address',
    `${url.host} is on this machine or a private network.`,
    unattended
      ? 'Pass --allow-private-hosts to fetch it.'
      : 'It is fetched only when the user types that very address.',
  );
}
