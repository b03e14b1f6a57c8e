import type { PeerCertificate } from 'node:tls';
import type { Grant } from './identity.js';
import { badCredential } from './refusals.js';
import type { AuthSettings } from './settings.js';

/** The common name, then the alternative names. Node escapes a comma inside a name, so none can pose as two. */
function namesOf({ subject, subjectaltname = '' }: PeerCertificate): string[] {
  const alternatives = subjectaltname.split(', ').map((name) => /^(?:DNS|URI|email):(.+)$/.exec(name)?.[1]);
  return [subject?.CN, ...alternatives].filter((name) => typeof name === 'string');
}

/** What a certificate grants, once TLS has checked its chain and that the client holds its key. */
export function certificateGrant({ clients }: NonNullable<AuthSettings['mtls']>, certificate: PeerCertificate): Grant {
  const names = namesOf(certificate);
  const client = clients?.find(({ name }) => names.includes(name));
  const name = clients ? client?.name : names[0];
  if (!name) throw badCredential('The client certificate names no caller of this host.');
  return {
    caller: `mtls:${name}`,
    tenant: client?.tenant ?? '',
    scopes: client?.scopes ?? [],
    requestsPerMinute: client?.requestsPerMinute,
    expiresAt: Date.parse(certificate.valid_to),
  };
}
