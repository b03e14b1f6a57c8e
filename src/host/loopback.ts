import { isIPv4 } from 'node:net';

/** Whether a name or address can only mean this machine. */
export function isLoopback(host: string): boolean {
  return /^(localhost|::1|\[::1\])$/i.test(host) || (host.startsWith('127.') && isIPv4(host));
}
