import type { Sql } from '../database.js';
import { type Owner, ownedBy } from './schema.js';

/** The receipts of an owner's latest records. */
export async function latestReceipts(sql: Sql, owner: Owner, limit: number): Promise<string[]> {
  const [owned, parameters] = ownedBy(owner);
  const statement = `SELECT receipt FROM records WHERE ${owned} ORDER BY signed_at DESC LIMIT ?`;
  return (await sql.query<{ receipt: string }>(statement, [...parameters, limit])).map(({ receipt }) => receipt);
}

/** What an owner's latest rechecks found, a row for each source in each. */
export function latestRechecks(sql: Sql, owner: Owner, limit: number): Promise<{ checkedAt: number; body: string }[]> {
  const [owned, parameters] = ownedBy(owner);
  const statement = `SELECT checked_at AS "checkedAt", body FROM rechecks WHERE ${owned} ORDER BY checked_at DESC LIMIT ?`;
  return sql.query(statement, [...parameters, limit]);
}
