import { lookup } from 'node:dns';
import { BlockList, isIP, type LookupFunction } from 'node:net';
import { ApiError } from '../../protocol/errors.ts';
import type { Environment } from '../../settings/context.ts';

/** Whoever runs the server names the hosts inside its network that an admin may have it call. */
const variable = 'SKILLMOAT_WEBHOOK_HOSTS';

/** What IANA sets aside as not reachable across the internet, and the IPv6 ranges that can carry an IPv4 address. */
const reserved = rangesOf(`0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.0.0.0/24
  192.0.2.0/24 192.88.99.0/24 192.168.0.0/16 198.18.0.0/15 198.51.100.0/24 203.0.113.0/24 224.0.0.0/3
  2001::/23 2001:db8::/32 2002::/16 3fff::/20`);
const globalUnicast = rangesOf('2000::/3');

function isPublicAddress(address: string): boolean {
  if (isIP(address) === 4) return !reserved.check(address, 'ipv4');
  return globalUnicast.check(address, 'ipv6') && !reserved.check(address, 'ipv6');
}

export interface Destination {
  url: URL;
  /** Refuses a name as the connection is made, so that it cannot resolve to one address here and another there. */
  lookup?: LookupFunction;
}

/** Throws `address_refused` unless the address is HTTPS on the internet, or on a host that the operator has named. */
export function destinationOf(env: Environment, address: string): Destination {
  const url = URL.parse(address);
  if (!url || !/^https?:$/.test(url.protocol))
    throw new ApiError(422, 'address_refused', 'the address must start with https://');
  const named = (env[variable] ?? '').toLowerCase().split(/[\s,]+/);
  const port = url.port || (url.protocol === 'https:' ? 443 : 80);
  if (named.includes(url.hostname) || named.includes(`${url.hostname}:${port}`)) return { url };
  const host = url.hostname.replace(/^\[|\]$|\.$/g, '');
  // A proxy resolves names itself, so those that can only be local are refused by their form.
  if (isIP(host) ? !isPublicAddress(host) : localName.test(host)) throw refused(url, 'is not on the internet');
  if (url.protocol !== 'https:') throw refused(url, 'is not called over HTTPS');
  return { url, lookup: publicLookup(url) };
}

const localName = /^[^.]*$|\.(localhost|local|internal|home\.arpa)$/;

export function publicLookup(url: URL): LookupFunction {
  return (host, options, done) =>
    lookup(host, options, (error, found, family) => {
      const addresses = error ? [] : typeof found === 'string' ? [found] : found.map(({ address }) => address);
      done(addresses.every(isPublicAddress) ? error : refused(url, 'is not on the internet'), found, family);
    });
}

function refused({ host }: URL, why: string): ApiError {
  return new ApiError(422, 'address_refused', `${host} ${why}, so the server may not call it`, {
    hint: `whoever runs the server can allow it with ${variable}=${host}`,
  });
}

function rangesOf(text: string): BlockList {
  const list = new BlockList();
  for (const [start = '', bits] of text.split(/\s+/).map((range) => range.split('/')))
    list.addSubnet(start, Number(bits), isIP(start) === 4 ? 'ipv4' : 'ipv6');
  return list;
}
