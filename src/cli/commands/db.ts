import { type Command, Option } from 'commander';

const sqliteFile = (flag: string) =>
  new Option(`${flag} <file>`, 'the SQLite file (default: tasks.db in the state folder)');

export function registerDb(program: Command): void {
  const db = program.command('db').description('back up a SQLite installation, or move it to PostgreSQL');
  db.command('backup')
    .description('write a consistent copy of the SQLite file, even while it is in use')
    .argument('<file>', 'where to write it')
    .addOption(sqliteFile('--db').env('CITEWIRE_DB'))
    .action(async (file, flags) => (await import('../db/run.js')).runBackup(file, flags));
  db.command('copy')
    .description('copy all tasks, records and keys to PostgreSQL')
    .addOption(sqliteFile('--from'))
    .addOption(new Option('--to <url>', 'the PostgreSQL database').env('CITEWIRE_DB').makeOptionMandatory())
    .option('--json', 'print the number of rows in each table')
    .action(async (flags) => (await import('../db/run.js')).runCopy(flags));
}
