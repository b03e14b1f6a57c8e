import type { IncomingHttpHeaders } from 'node:http';
import { isIPv4 } from 'node:net';
import { Refusal } from './protocol/errors.js';

/** Whether a name or address can only mean this machine. */
export function isLoopback(host: string): boolean {
  return /^(localhost|::1|\[::1\])$/i.test(host) || (host.startsWith('127.') && isIPv4(host));
}

/**
 * Keeps web pages from driving the host through the user's browser. A page that has its own name resolve to this
 * machine sends that name as Host, and any page of another site sends its Origin.
 */
export function checkHostAndOrigin({ host = '', origin }: IncomingHttpHeaders): void {
  if (!isLoopback(host.replace(/:\d+$/, ''))) {
    throw new Refusal('FORBIDDEN', 'The Host header must be localhost or a loopback address.');
  }
  if (origin !== undefined && origin !== `http://${host}`) {
    throw new Refusal('FORBIDDEN', 'Requests from the web pages of other origins are refused.');
  }
}
