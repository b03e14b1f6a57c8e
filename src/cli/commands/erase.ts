import type { Command } from 'commander';
import { addRecordOptions } from '../export/record-options.js';

export function registerErase(program: Command): void {
  const command = program
    .command('erase')
    .description("remove a task's or a source's content from everywhere that citewire keeps it, for good")
    .argument('[task]', "a task's id, or a source's URL")
    .option('--source <source>', 'a URL, or the path of a file')
    .option('--reason <text>', 'stands in the signed tombstone, for auditors to read')
    .option('--dry-run', 'only show what would be erased');
  addRecordOptions(command).action(async (task, flags) => (await import('../erase/run.js')).runErase(task, flags));
}
