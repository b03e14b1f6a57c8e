import type { Command } from 'commander';
import { addRecordOptions } from '../export/record-options.js';

export function registerExport(program: Command): void {
  const command = program
    .command('export')
    .description("write a task's signed answer and its evidence as a bundle, for anyone to audit")
    .argument('<task>', 'the id of a task, or of an answer that was a message')
    .option('--out <file>', 'where to write it (default: standard output)')
    .option('--full', 'add the whole text of private sources, and not only the cited passages');
  addRecordOptions(command).action(async (id, flags) => (await import('../export/run.js')).runExport(id, flags));
}
