import type { Command } from 'commander';
import { addRecordOptions } from '../export/record-options.js';
import { addSourceOptions } from '../source-options.js';

export function registerRecheck(program: Command): void {
  const command = program
    .command('recheck')
    .description("compare an answer's sources with what they say now")
    .argument('<bundle or task>', "a bundle's file, - for standard input, or a task's id")
    .option('--strict', 'fail on any change, even if every quote is intact')
    .option('--history', 'check nothing, and show the earlier results');
  addRecordOptions(addSourceOptions(command)).action(async (subject, flags) =>
    (await import('../recheck/run.js')).runRecheck(subject, flags),
  );
}
