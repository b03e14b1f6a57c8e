import { overRows, type Sql } from '../database.js';
import { type Owner, ownedBy } from './schema.js';

export interface RecordRow extends Owner {
  receipt: string;
  taskId: string;
  messageId: string | null;
  signedAt: number;
  body: string;
}

export interface RecheckRow extends Owner {
  id: string;
  taskId: string;
  source: string;
  checkedAt: number;
  body: string;
}

const COLUMNS =
  'receipt, tenant, caller, task_id AS "taskId", message_id AS "messageId", signed_at AS "signedAt", body';
/** How many rows a scan holds at once. */
const PAGE = 64;

const selectRecords = overRows<RecordRow>('?', (ids) => `SELECT ${COLUMNS} FROM records WHERE receipt IN (${ids})`);

export function recordsByReceipt(sql: Sql, receipts: readonly string[]): Promise<RecordRow[]> {
  return selectRecords(
    sql,
    receipts.map((id) => [id]),
  );
}

/** The same in the order given, a few at a time, for more than should be in memory together. */
export async function* recordsInBatches(sql: Sql, receipts: readonly string[]): AsyncGenerator<RecordRow[]> {
  for (let start = 0; start < receipts.length; start += PAGE) {
    const some = receipts.slice(start, start + PAGE);
    yield (await recordsByReceipt(sql, some)).sort((a, b) => some.indexOf(a.receipt) - some.indexOf(b.receipt));
  }
}

/** The records of a task, a message or a receipt, the latest first. */
export function recordsNamed(sql: Sql, id: string, owner: Partial<Owner>): Promise<RecordRow[]> {
  const [owned, parameters] = ownedBy(owner);
  return sql.query(
    `SELECT ${COLUMNS} FROM records WHERE (task_id = ? OR message_id = ? OR receipt = ?) AND ${owned} ORDER BY signed_at DESC`,
    [id, id, id, ...parameters],
  );
}

/** The receipts of the records that rest on a source, the latest first. */
export async function receiptsOn(sql: Sql, source: string, owner: Partial<Owner>, limit: number): Promise<string[]> {
  const [owned, parameters] = ownedBy(owner);
  const rows = await sql.query<{ receipt: string }>(
    `SELECT receipt FROM record_sources JOIN records USING (receipt) WHERE source = ? AND ${owned}
     ORDER BY signed_at DESC, receipt LIMIT ?`,
    [source, ...parameters, limit],
  );
  return rows.map(({ receipt }) => receipt);
}

/** A record's blobs, by digest. */
export async function blobsOf(sql: Sql, receipt: string): Promise<Map<string, string>> {
  const rows = await sql.query<{ digest: string; body: string }>(
    'SELECT digest, body FROM record_blobs JOIN blobs USING (tenant, caller, digest) WHERE receipt = ?',
    [receipt],
  );
  return new Map(rows.map(({ digest, body }) => [digest, body]));
}

export async function referencedBlob(sql: Sql, token: string, now: number): Promise<string | undefined> {
  const [row] = await sql.query<{ body: string }>(
    'SELECT body FROM capture_references JOIN blobs USING (tenant, caller, digest) WHERE token = ? AND expires_at > ?',
    [token, now],
  );
  return row?.body;
}

export function rechecksOf(sql: Sql, taskId: string, owner: Partial<Owner>): Promise<RecheckRow[]> {
  const [owned, parameters] = ownedBy(owner);
  return sql.query(
    `SELECT id, tenant, caller, task_id AS "taskId", source, checked_at AS "checkedAt", body FROM rechecks
     WHERE task_id = ? AND ${owned} ORDER BY checked_at, id, position`,
    [taskId, ...parameters],
  );
}

export async function tombstonesOf(sql: Sql, owner: Partial<Owner>): Promise<string[]> {
  const [owned, parameters] = ownedBy(owner);
  const statement = `SELECT tombstone FROM erasures WHERE ${owned} ORDER BY erased_at`;
  return (await sql.query<{ tombstone: string }>(statement, parameters)).map(({ tombstone }) => tombstone);
}

export async function* everyRecord(sql: Sql, owner: Partial<Owner>): AsyncGenerator<RecordRow> {
  const [owned, parameters] = ownedBy(owner);
  const statement = `SELECT ${COLUMNS} FROM records WHERE receipt > ? AND ${owned} ORDER BY receipt LIMIT ${PAGE}`;
  for (let after: string | undefined = ''; after !== undefined;) {
    const rows: RecordRow[] = await sql.query(statement, [after, ...parameters]);
    yield* rows;
    after = rows.at(-1)?.receipt;
  }
}

/** Every stretch of every task's log. */
export async function* everyLog(sql: Sql, owner: Partial<Owner>): AsyncGenerator<{ taskId: string; body: string }> {
  type Row = { taskId: string; seq: number; body: string };
  const [owned, parameters] = ownedBy(owner);
  const statement = `SELECT task_id AS "taskId", seq, body FROM events WHERE (task_id, seq) > (?, ?)
    AND EXISTS (SELECT 1 FROM tasks WHERE id = task_id AND ${owned}) ORDER BY task_id, seq LIMIT ${PAGE}`;
  for (let after: Omit<Row, 'body'> | undefined = { taskId: '', seq: 0 }; after;) {
    const rows: Row[] = await sql.query(statement, [after.taskId, after.seq, ...parameters]);
    yield* rows;
    after = rows.at(-1);
  }
}
