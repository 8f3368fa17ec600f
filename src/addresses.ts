import type { NetConnectOpts } from 'node:net';
import ipaddr from 'ipaddr.js';

export type Address = ipaddr.IPv4 | ipaddr.IPv6;
export type Range = [Address, number];

const IPV4_IN_IPV6_BITS = 96;

/** Leaves out the short, octal and hex forms of IPv4, which mean something else than they seem to. */
const isPlain = (text: string) => ipaddr.IPv4.isValidFourPartDecimal(text) || ipaddr.IPv6.isValid(text);

/** Reads an address as a socket or a proxy writes it, perhaps with a port. IPv4 inside IPv6 becomes IPv4. */
export function parseAddress(text = ''): Address | undefined {
  const [, bracketed, dotted] = /^(?:\[(.*)\](?::\d+)?|([\d.]+):\d+)$/.exec(text) ?? [];
  const host = bracketed ?? dotted ?? text;
  return isPlain(host) ? ipaddr.process(host) : undefined;
}

/** Reads an address or a CIDR range. */
export function parseRange(text: string): Range | undefined {
  const [, host = '', prefix] = /^([^/]+)(?:\/(\d{1,3}))?$/.exec(text) ?? [];
  if (!isPlain(host)) return undefined;
  const address = ipaddr.parse(host);
  const width = address.toByteArray().length * 8;
  const bits = prefix === undefined ? width : Number(prefix);
  if (bits > width) return undefined;
  const isMapped = address instanceof ipaddr.IPv6 && address.isIPv4MappedAddress() && bits >= IPV4_IN_IPV6_BITS;
  return isMapped ? [address.toIPv4Address(), bits - IPV4_IN_IPV6_BITS] : [address, bits];
}

export const isWithin = (address: Address, ranges: readonly Range[]): boolean =>
  ranges.some(([base, bits]) => base.kind() === address.kind() && address.match(base, bits));

/**
 * The caller's address. Each trusted proxy vouches for the entry of X-Forwarded-For that it appended, so the header is
 * read from its end, up to the first address that is not such a proxy. What lies before that is the caller's own word.
 */
export function clientAddress(peer: string | undefined, forwardedFor: string, proxies: readonly Range[]) {
  const hops = forwardedFor === '' ? [] : forwardedFor.split(',');
  let address = parseAddress(peer);
  while (address && hops.length > 0 && isWithin(address, proxies)) address = parseAddress(hops.pop()?.trim());
  return address;
}

/** Takes the absolute path of a Unix socket, `host:port` or `[IPv6 address]:port`. */
export function parseClamdAddress(address: string): NetConnectOpts {
  if (address.startsWith('/')) return { path: address };
  const [, ipv6, name, digits] = /^(?:\[([\da-f:.]+)\]|([\w.-]+)):(\d+)$/i.exec(address) ?? [];
  const port = Number(digits);
  if (port >= 1 && port <= 65_535) return { host: ipv6 ?? name, port, noDelay: true };
  throw new RangeError(`Expected the absolute path of clamd's socket, or host:port, but received "${address}".`);
}
