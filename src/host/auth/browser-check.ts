import type { IncomingHttpHeaders } from 'node:http';
import { isLoopback } from '../loopback.js';
import { Refusal } from '../protocol/errors.js';

/**
 * Keeps web pages from driving the host through the user's browser. A page that has its own name resolve to this
 * machine sends that name as Host, and any page of another site sends its Origin. With TLS and authentication the
 * Host does not matter, since such a page has no credential, and proxies rewrite it.
 */
export function browserCheck(isSecured: boolean, publicUrl: string | undefined) {
  const publicOrigin = publicUrl && new URL(publicUrl).origin;
  return (
    { host = '', origin, 'sec-fetch-site': site, 'sec-fetch-mode': mode }: IncomingHttpHeaders,
    isPublic: boolean,
  ) => {
    const isLocal = isLoopback(host.replace(/:\d+$/, ''));
    if (!isSecured && !isLocal) {
      throw new Refusal('FORBIDDEN', 'The Host header must be localhost or a loopback address.');
    }
    const isOwn = origin === publicOrigin || origin === `https://${host}` || (isLocal && origin === `http://${host}`);
    // An image or a script of another site has no Origin, yet the browser shows its client certificate for it.
    const isEmbedded = !isPublic && (site === 'cross-site' || site === 'same-site') && mode !== 'navigate';
    if (origin === undefined ? isEmbedded : !isOwn) {
      throw new Refusal('FORBIDDEN', 'Requests from the web pages of other origins are refused.');
    }
  };
}
