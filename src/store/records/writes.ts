import { overRows, type Sql } from '../database.js';
import type { RecheckRow, RecordRow } from './reads.js';
import { type Owner, ownedBy } from './schema.js';

export interface NewRecord extends RecordRow {
  sources: readonly string[];
  /** By digest. Each is turned into text only if it is not stored yet. */
  blobs: ReadonlyMap<string, unknown>;
}

export interface NewReference extends Owner {
  token: string;
  digest: string;
  text: string;
  taskId: string | null;
  source: string;
  expiresAt: number;
}

const inserting = (table: string, columns: string) =>
  overRows(
    `(${columns.replace(/\w+/g, '?')})`,
    (rows) => `INSERT INTO ${table} (${columns}) VALUES ${rows} ON CONFLICT DO NOTHING`,
  );

const insertRecords = inserting('records', 'receipt, tenant, caller, task_id, message_id, signed_at, checked_at, body');
const insertSources = inserting('record_sources', 'source, receipt');
const insertBlobs = inserting('blobs', 'tenant, caller, digest, body');
const insertUses = inserting('record_blobs', 'tenant, caller, digest, receipt');
const insertReferences = inserting('capture_references', 'token, tenant, caller, digest, task_id, source, expires_at');
const insertRechecks = inserting('rechecks', 'id, position, tenant, caller, task_id, source, checked_at, body');
const deleteRecords = overRows('?', (ids) => `DELETE FROM records WHERE receipt IN (${ids})`);
const selectBlobs = overRows<Owner & { digest: string }>(
  '(?, ?, ?)',
  (keys) => `SELECT tenant, caller, digest FROM (VALUES ${keys}) AS v
    JOIN blobs ON tenant = v.column1 AND caller = v.column2 AND digest = v.column3`,
);

async function writeBlobs(sql: Sql, holders: readonly (Owner & Pick<NewRecord, 'blobs'>)[]): Promise<void> {
  const wanted = new Map<string, { key: string[]; value: unknown }>();
  for (const { tenant, caller, blobs } of holders) {
    for (const [digest, value] of blobs)
      wanted.set(`${tenant}\0${caller}\0${digest}`, { key: [tenant, caller, digest], value });
  }
  const stored = await selectBlobs(
    sql,
    Array.from(wanted.values(), ({ key }) => key),
  );
  for (const { tenant, caller, digest } of stored) wanted.delete(`${tenant}\0${caller}\0${digest}`);
  // In one order for every host, so that no two transactions wait for each other's rows.
  const fresh = [...wanted].sort(([a], [b]) => (a < b ? -1 : 1));
  await insertBlobs(
    sql,
    fresh.map(([, { key, value }]) => [...key, JSON.stringify(value)]),
  );
}

export async function writeRecords(sql: Sql, records: readonly NewRecord[]): Promise<void> {
  await writeBlobs(sql, records);
  await insertRecords(
    sql,
    records.map((row) => [
      row.receipt,
      row.tenant,
      row.caller,
      row.taskId,
      row.messageId,
      row.signedAt,
      row.signedAt,
      row.body,
    ]),
  );
  await insertSources(
    sql,
    records.flatMap(({ sources, receipt }) => sources.map((source) => [source, receipt])),
  );
  await insertUses(
    sql,
    records.flatMap(({ tenant, caller, blobs, receipt }) =>
      [...blobs.keys()].map((digest) => [tenant, caller, digest, receipt]),
    ),
  );
}

export async function removeRecords(sql: Sql, receipts: readonly string[]): Promise<void> {
  await deleteRecords(
    sql,
    receipts.map((receipt) => [receipt]),
  );
}

export async function replaceRecord(sql: Sql, record: NewRecord): Promise<void> {
  await removeRecords(sql, [record.receipt]);
  await writeRecords(sql, [record]);
}

export async function writeReference(sql: Sql, reference: NewReference): Promise<void> {
  const { token, tenant, caller, digest, text, taskId, source, expiresAt } = reference;
  await writeBlobs(sql, [{ tenant, caller, blobs: new Map([[digest, text]]) }]);
  await insertReferences(sql, [[token, tenant, caller, digest, taskId, source, expiresAt]]);
}

export async function writeRechecks(sql: Sql, rows: readonly RecheckRow[]): Promise<void> {
  await insertRechecks(
    sql,
    rows.map((row, at) => [row.id, at, row.tenant, row.caller, row.taskId, row.source, row.checkedAt, row.body]),
  );
}

/** Takes some of the records last checked before `due`, the longest waiting first, so that no other host takes them. */
export async function claimForRecheck(sql: Sql, due: number, now: number, limit: number): Promise<string[]> {
  const rows = await sql.query<{ receipt: string }>(
    `UPDATE records SET checked_at = ? WHERE checked_at < ?
     AND receipt IN (SELECT receipt FROM records WHERE checked_at < ? ORDER BY checked_at LIMIT ?) RETURNING receipt`,
    [now, due, due, limit],
  );
  return rows.map(({ receipt }) => receipt);
}

export async function writeErasure(sql: Sql, id: string, owner: Partial<Owner>, at: number, tombstone: string) {
  const statement =
    'INSERT INTO erasures (id, tenant, caller, erased_at, tombstone) VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING';
  await sql.query(statement, [id, owner.tenant ?? null, owner.caller ?? null, at, tombstone]);
}

/** Deletes the references and rechecks of some tasks or sources, and returns how many there were. */
export async function removeTraces(
  sql: Sql,
  column: 'task_id' | 'source',
  values: Iterable<string>,
  owner: Partial<Owner>,
) {
  const [owned, parameters] = ownedBy(owner);
  let removed = 0;
  for (const value of values) {
    for (const table of ['capture_references', 'rechecks']) {
      const statement = `DELETE FROM ${table} WHERE ${column} = ? AND ${owned} RETURNING source`;
      removed += (await sql.query(statement, [value, ...parameters])).length;
    }
  }
  return removed;
}

export async function removeUnusedBlobs(sql: Sql): Promise<void> {
  const unusedBy = (table: string) =>
    `NOT EXISTS (SELECT 1 FROM ${table} AS u WHERE u.tenant = blobs.tenant AND u.caller = blobs.caller AND u.digest = blobs.digest)`;
  await sql.query(`DELETE FROM blobs WHERE ${unusedBy('record_blobs')} AND ${unusedBy('capture_references')}`);
}

/** Deletes the references that expired by `now`, and the records and rechecks from before `keepFrom`. */
export async function removeExpired(sql: Sql, now: number, keepFrom = 0): Promise<void> {
  const references = await sql.query('DELETE FROM capture_references WHERE expires_at <= ? RETURNING expires_at', [
    now,
  ]);
  const records = await sql.query('DELETE FROM records WHERE signed_at < ? RETURNING signed_at', [keepFrom]);
  if (keepFrom > 0) await sql.query('DELETE FROM rechecks WHERE checked_at < ?', [keepFrom]);
  if (references.length + records.length > 0) await removeUnusedBlobs(sql);
}
