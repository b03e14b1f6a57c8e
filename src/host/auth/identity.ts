/** Who is calling. */
export interface Identity {
  /** The default tenant is ''. */
  readonly tenant: string;
  /** The caller's name. It is '' only on a host without authentication. */
  readonly caller: string;
  /** When the credential expires, in milliseconds since 1970. */
  readonly expiresAt?: number | undefined;
}

export const ANONYMOUS: Identity = { tenant: '', caller: '' };
