import type { Command } from 'commander';

/** The flags of `addRecordOptions`, as Commander parses them. */
export interface RecordFlags {
  db?: string;
  tenant?: string;
  caller?: string;
  json?: boolean;
}

/** Adds the flags that say which records are meant. */
export function addRecordOptions(command: Command): Command {
  return command
    .option('--db <location>', 'the database (default: tasks.db in the state folder)')
    .option('--tenant <name>', "only this tenant's records")
    .option('--caller <name>', "only this caller's records")
    .option('--json', 'print one JSON value');
}
