import { type ManagedKeyring, openKeyring } from '../../api/keyring.js';
import { isPostgresUrl } from '../../store/postgres/location.js';

/** Runs `work` on the keys that a host of this database uses: in it for PostgreSQL, and else in the state folder. */
export async function withKeyring<T>(
  db: string | undefined,
  work: (keyring: ManagedKeyring) => Promise<T>,
): Promise<T> {
  if (!db || !isPostgresUrl(db)) return work(openKeyring());
  const records = await (await import('../../api/records/records.js')).openRecords({ db });
  return work(records.keyring).finally(() => records.close());
}
