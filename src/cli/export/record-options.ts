import { type Command, Option } from 'commander';

/** The flags of `addRecordOptions`, as Commander parses them. */
export interface RecordFlags {
  db?: string;
  tenant?: string;
  caller?: string;
  json?: boolean;
}

/** For a command that needs keys and no record. */
export const sharedKeysOption = (): Option =>
  new Option('--db <url>', 'use the keys that replicas share in this PostgreSQL database');

/** Adds the flags that say which records are meant. */
export function addRecordOptions(command: Command): Command {
  return command
    .addOption(new Option('--db <location>', 'the database (default: tasks.db in the state folder)').env('CITEWIRE_DB'))
    .option('--tenant <name>', "only this tenant's records")
    .option('--caller <name>', "only this caller's records")
    .option('--json', 'print one JSON value');
}
