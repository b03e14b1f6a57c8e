import { lookup } from 'node:dns/promises';
import { isIP, type LookupFunction } from 'node:net';
import ipaddr from 'ipaddr.js';
import { HttpError } from './errors.js';

/** Gives the IP addresses of a host name. */
export type HostResolver = (hostname: string) => Promise<string[]>;

export const systemResolver: HostResolver = async (hostname) =>
  (await lookup(hostname, { all: true })).map(({ address }) => address);

const GLOBAL_IPV6 = ipaddr.parseCIDR('2000::/3');
const NAT64 = ipaddr.parseCIDR('64:ff9b::/96');

/** Whether an IP address is on the public internet. An IPv4 address inside an IPv6 one is judged as itself. */
export function isPublicAddress(address: string): boolean {
  if (!isIP(address)) return false;
  const parsed = ipaddr.process(address);
  if (parsed.kind() === 'ipv4') return parsed.range() === 'unicast';
  if (parsed.match(NAT64)) return isPublicAddress(parsed.toByteArray().slice(12).join('.'));
  return parsed.range() === 'unicast' && parsed.match(GLOBAL_IPV6);
}

export const bareHost = (url: URL) => url.hostname.replace(/^\[|\]$/g, '');

/** The addresses of a host, provided that every one of them is public. */
export async function publicAddresses(host: string, resolveHost: HostResolver): Promise<string[]> {
  const addresses = isIP(host) ? [host] : await resolveHost(host);
  if (!addresses.every(isPublicAddress)) {
    throw new HttpError('address_refused', `${host} is a private, loopback or link-local address.`);
  }
  return addresses;
}

/** Connects a socket to the very addresses that `addressesOf` gave, so a name cannot change between check and use. */
export function socketLookup(addressesOf: HostResolver): LookupFunction {
  return (hostname, options, done) => {
    addressesOf(hostname).then(
      (addresses) => {
        const all = addresses.map((address) => ({ address, family: isIP(address) }));
        if (!all[0]) done(Object.assign(new Error(`${hostname} has no address`), { code: 'ENOTFOUND' }), []);
        else if (options.all) done(null, all);
        else done(null, all[0].address, all[0].family);
      },
      (error) => done(error, []),
    );
  };
}
