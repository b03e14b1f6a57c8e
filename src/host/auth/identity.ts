import type { PeerCertificate } from 'node:tls';
import type { RequestHeaders } from '@a2a-js/sdk/server';

/** Who is calling. */
export interface Identity {
  /** The default tenant is ''. */
  readonly tenant: string;
  /** The caller's name. It is '' only on a host without authentication. */
  readonly caller: string;
  /** When the credential expires, in milliseconds since 1970. */
  readonly expiresAt?: number | undefined;
}

/** What a valid credential gives its holder. Its tenant may be `ANY_TENANT`. */
export interface Grant extends Identity {
  readonly scopes: readonly string[];
  readonly requestsPerMinute?: number | undefined;
}

/** What a caller shows. */
export interface Presented {
  /** Service parameters and credentials, by lower-case name. */
  readonly headers: RequestHeaders;
  /** The client certificate of the connection, if TLS has verified one. */
  readonly certificate?: (() => PeerCertificate | undefined) | undefined;
}

export const ANONYMOUS: Identity = { tenant: '', caller: '' };
