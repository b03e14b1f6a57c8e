import { existsSync, linkSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import Sqlite from 'better-sqlite3';
import { CitewireError } from '../contract/errors.js';

/** Writes a snapshot of a SQLite file that may be in use. The backup appears whole or not at all, and replaces nothing. */
export function backUpSqlite(file: string, backup: string): void {
  if (!existsSync(file)) throw new CitewireError('invalid_input', `There is no database at ${file}.`);
  if (existsSync(backup))
    throw new CitewireError('invalid_option', `${backup} exists. A backup never replaces a file.`);
  mkdirSync(dirname(backup), { recursive: true, mode: 0o700 });
  const draft = `${backup}.${process.pid}.partial`;
  const source = new Sqlite(file, { readonly: true });
  try {
    writeFileSync(draft, '', { mode: 0o600 });
    source.prepare('VACUUM INTO ?').run(draft);
    writeFileSync(draft, '', { flag: 'a', flush: true });
    linkSync(draft, backup);
  } finally {
    source.close();
    rmSync(draft, { force: true });
  }
}
