import type { Command } from 'commander';
import { addRecordOptions } from '../export/record-options.js';
import { wholeNumber } from '../serve/whole-number.js';

export function registerAnswers(program: Command): void {
  const command = program
    .command('answers')
    .description('list the recorded answers that rest on a source')
    .argument('<source>', 'a URL, or the path of a file')
    .option('--limit <count>', 'list at most this many, the latest first', wholeNumber(1, 1_000_000), 1000);
  addRecordOptions(command).action(async (source, flags) =>
    (await import('../answers/run.js')).runAnswers(source, flags),
  );
}
