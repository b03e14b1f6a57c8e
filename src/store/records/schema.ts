import type { Database, SqlValue } from '../database.js';
import { migrate } from '../migrations.js';

/** Whose a record is. The anonymous caller and the default tenant are ''. */
export interface Owner {
  readonly tenant: string;
  readonly caller: string;
}

const OWNER = 'tenant TEXT NOT NULL, caller TEXT NOT NULL';

/** A released entry is never edited: add another. Every `body` is JSON, which has no NUL for PostgreSQL to refuse. */
const STEPS = [
  [
    // One signed answer, named by its last receipt.
    `CREATE TABLE records (receipt TEXT NOT NULL PRIMARY KEY, ${OWNER}, task_id TEXT NOT NULL, message_id TEXT,
      signed_at BIGINT NOT NULL, checked_at BIGINT NOT NULL, body TEXT NOT NULL)`,
    'CREATE INDEX records_by_task ON records (task_id)',
    'CREATE INDEX records_by_message ON records (message_id) WHERE message_id IS NOT NULL',
    'CREATE INDEX records_by_time ON records (signed_at)',
    'CREATE INDEX records_by_check ON records (checked_at)',
    // A source is named by a digest of its URL.
    `CREATE TABLE record_sources (source TEXT NOT NULL, receipt TEXT NOT NULL REFERENCES records ON DELETE CASCADE,
      PRIMARY KEY (source, receipt))`,
    'CREATE INDEX record_sources_by_receipt ON record_sources (receipt)',
    // The bulk of captures, once for each owner however many answers rest on it.
    `CREATE TABLE blobs (${OWNER}, digest TEXT NOT NULL, body TEXT NOT NULL, PRIMARY KEY (tenant, caller, digest))`,
    `CREATE TABLE record_blobs (${OWNER}, digest TEXT NOT NULL, receipt TEXT NOT NULL REFERENCES records ON DELETE CASCADE,
      PRIMARY KEY (tenant, caller, digest, receipt), FOREIGN KEY (tenant, caller, digest) REFERENCES blobs)`,
    'CREATE INDEX record_blobs_by_receipt ON record_blobs (receipt)',
    // `token` is the digest of the secret, so that a copy of the database opens nothing.
    `CREATE TABLE capture_references (token TEXT NOT NULL PRIMARY KEY, ${OWNER}, digest TEXT NOT NULL, task_id TEXT,
      source TEXT NOT NULL, expires_at BIGINT NOT NULL, FOREIGN KEY (tenant, caller, digest) REFERENCES blobs)`,
    'CREATE INDEX capture_references_by_blob ON capture_references (tenant, caller, digest)',
    `CREATE TABLE rechecks (id TEXT NOT NULL, position INTEGER NOT NULL, ${OWNER}, task_id TEXT NOT NULL,
      source TEXT NOT NULL, checked_at BIGINT NOT NULL, body TEXT NOT NULL, PRIMARY KEY (id, position))`,
    'CREATE INDEX rechecks_by_task ON rechecks (task_id)',
    `CREATE TABLE erasures (id TEXT NOT NULL PRIMARY KEY, tenant TEXT, caller TEXT, erased_at BIGINT NOT NULL,
      tombstone TEXT NOT NULL)`,
    'CREATE TABLE keyring (id INTEGER NOT NULL PRIMARY KEY, body TEXT NOT NULL)',
  ],
];

export const migrateRecords = (database: Database): Promise<void> => migrate(database, STEPS, 'record_migrations');

/** A condition and its parameters. The operator, who names no owner, sees every row. */
export function ownedBy({ tenant, caller }: Partial<Owner>): [string, SqlValue[]] {
  const named = Object.entries({ tenant, caller }).filter((entry): entry is [string, string] => entry[1] !== undefined);
  return [named.map(([column]) => `${column} = ?`).join(' AND ') || '1 = 1', named.map(([, value]) => value)];
}
