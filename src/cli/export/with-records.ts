import { existsSync, statSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { openRecords, type Records } from '../../api/records/records.js';
import { defaultDatabase } from '../../api/state-folder.js';
import { CitewireError } from '../../contract/errors.js';
import type { RecordFlags } from './record-options.js';

const isUrl = (text: string) => /^[a-z][a-z\d+.-]+:/i.test(text);

/** Opens the records for one command. Unless it may `create` one, a database that is not there is a mistake. */
export async function withRecords<T>(
  flags: RecordFlags,
  work: (records: Records) => Promise<T>,
  create = false,
): Promise<T> {
  const db = flags.db || defaultDatabase();
  if (!create && !isUrl(db) && !existsSync(db)) {
    throw new CitewireError(
      'invalid_option',
      `There is no database at ${db}. Name one with --db, or set CITEWIRE_HOME.`,
    );
  }
  const records = await openRecords({ db });
  return work(records).finally(() => records.close());
}

/** The URL of a source that the user named by its URL or by its path. */
export function sourceUrl(typed: string): string {
  const name = typed.trim();
  if (isUrl(name)) return name;
  if (!existsSync(name) && /^[\w-]+(?:\.[\w-]+)+\//.test(name)) {
    throw new CitewireError('invalid_input', `${name} is no file. For a web page, begin with https://.`);
  }
  if (existsSync(name) && statSync(name).isDirectory()) {
    throw new CitewireError('invalid_input', `${name} is a folder. Name one file in it.`);
  }
  return pathToFileURL(name).href;
}
