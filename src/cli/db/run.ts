import { keyFiles } from '../../api/records/key-files.js';
import { databaseInStateFolder, defaultDatabase } from '../../api/state-folder.js';
import { CitewireError } from '../../contract/errors.js';
import { backUpSqlite } from '../../store/backup.js';
import { copyToPostgres } from '../../store/copy.js';
import { describeDatabase, isPostgresUrl, openStore } from '../../store/index.js';
import { keyRow } from '../../store/records/keys.js';
import { migrateRecords } from '../../store/records/schema.js';
import { printJson, stateFolder } from '../io.js';

export function runBackup(file: string, { db = defaultDatabase() }: { db?: string }): void {
  if (isPostgresUrl(db)) throw new CitewireError('invalid_option', 'Back up PostgreSQL with pg_dump.');
  backUpSqlite(db, file);
  process.stdout.write(`Wrote ${file}. The keys in ${stateFolder()} need a backup of their own.\n`);
}

export async function runCopy({
  from = databaseInStateFolder(),
  to,
  json,
}: {
  from?: string;
  to: string;
  json?: boolean;
}): Promise<void> {
  if (!isPostgresUrl(to)) throw new CitewireError('invalid_option', '--to takes a postgres:// URL.');
  if (isPostgresUrl(from)) throw new CitewireError('invalid_option', '--from takes the path of a SQLite file.');
  const keys = await keyFiles(stateFolder()).read();
  const counts = await copyToPostgres(from, to);

  // Beside SQLite the keys are files. Replicas share theirs through the database.
  const store = await openStore(to);
  try {
    await migrateRecords(store.database);
    await keyRow(store.database, keys).update(async () => keys);
  } finally {
    await store.close();
  }
  if (json) return printJson(counts);
  process.stdout.write(
    `Copied ${counts.tasks} tasks, ${counts.records ?? 0} records and the keys to ${describeDatabase(to)}.\n`,
  );
}
