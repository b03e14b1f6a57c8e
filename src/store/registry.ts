import type { Database, SqlValue } from './database.js';
import { migrate } from './migrations.js';

const MIGRATIONS = [
  [
    `CREATE TABLE registry (
      id TEXT NOT NULL PRIMARY KEY,
      tenant TEXT NOT NULL,
      caller TEXT NOT NULL,
      registered_at BIGINT NOT NULL,
      expires_at BIGINT NOT NULL,
      terms TEXT NOT NULL,
      card TEXT NOT NULL)`,
    'CREATE INDEX registry_in_order ON registry (tenant, registered_at, id)',
    'CREATE INDEX registry_by_caller ON registry (tenant, caller)',
  ],
];

export interface Registration {
  readonly id: string;
  readonly tenant: string;
  readonly caller: string;
  readonly registeredAt: number;
  readonly expiresAt: number;
  readonly card: string;
}

export type RegistryCursor = Pick<Registration, 'registeredAt' | 'id'>;

/** Cards that callers registered, each found by its terms, which must hold only letters and digits. */
export class RegistryStore {
  private constructor(private readonly database: Database) {}

  static async open(database: Database): Promise<RegistryStore> {
    await migrate(database, MIGRATIONS, 'registry_migrations');
    return new RegistryStore(database);
  }

  /** Adds an entry, or renews it in its place. False if its caller already has `most` others. */
  put(entry: Registration, terms: readonly string[], most: number): Promise<boolean> {
    const { id, tenant, caller, registeredAt, expiresAt, card } = entry;
    return this.database.exclusively(async (sql) => {
      const mine = 'FROM registry WHERE tenant = ? AND caller = ?';
      await sql.query(`DELETE ${mine} AND expires_at <= ?`, [tenant, caller, registeredAt]);
      if ((await sql.query(`SELECT id ${mine} AND id <> ?`, [tenant, caller, id])).length >= most) return false;
      await sql.query(
        `INSERT INTO registry (id, tenant, caller, registered_at, expires_at, terms, card) VALUES (?, ?, ?, ?, ?, ?, ?)
         ON CONFLICT (id) DO UPDATE SET expires_at = excluded.expires_at, terms = excluded.terms, card = excluded.card`,
        [id, tenant, caller, registeredAt, expiresAt, ` ${terms.join(' ')} `, card],
      );
      return true;
    });
  }

  /** The tenant's live entries that have every term, the longest registered first. */
  search(tenant: string, terms: readonly string[], limit: number, after?: RegistryCursor): Promise<Registration[]> {
    const parameters: SqlValue[] = [tenant, Date.now(), after?.registeredAt ?? 0, after?.id ?? ''];
    return this.database.query(
      `SELECT id, tenant, caller, registered_at AS "registeredAt", expires_at AS "expiresAt", card FROM registry
       WHERE tenant = ? AND expires_at > ? AND (registered_at, id) > (?, ?) ${'AND terms LIKE ? '.repeat(terms.length)}
       ORDER BY registered_at, id LIMIT ?`,
      [...parameters, ...terms.map((term) => `% ${term} %`), limit],
    );
  }

  /** False if the caller has no such entry. */
  async remove({ tenant, caller }: Pick<Registration, 'tenant' | 'caller'>, id: string): Promise<boolean> {
    const statement = 'DELETE FROM registry WHERE id = ? AND tenant = ? AND caller = ? RETURNING id';
    return (await this.database.transaction((sql) => sql.query(statement, [id, tenant, caller]))).length > 0;
  }

  async removeExpired(): Promise<void> {
    await this.database.transaction((sql) => sql.query('DELETE FROM registry WHERE expires_at <= ?', [Date.now()]));
  }
}
