import { type TrustEntry, trustOf } from '../../custody/trust.js';
import { type Audit, auditBundle } from '../../verify/audit.js';
import { type ManagedKeyring, openKeyring } from '../keyring.js';

export interface AuditOptions {
  /** Keys to trust for this audit, beside those of the keyring. Its revocations still apply. */
  trust?: readonly (string | TrustEntry)[];
  /** Default: the keys in the state folder. */
  keyring?: Pick<ManagedKeyring, 'entries'>;
}

/** Audits a bundle, or its text. A bundle that fails is a result: only what is no bundle throws. */
export async function audit(
  bundle: unknown,
  { trust = [], keyring = openKeyring() }: AuditOptions = {},
): Promise<Audit> {
  const given = trust.map((entry) => (typeof entry === 'string' ? { key: entry } : entry));
  return auditBundle(bundle, trustOf([...(await keyring.entries()), ...given]));
}
